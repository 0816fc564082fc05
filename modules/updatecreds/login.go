package updatecreds

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
)

// longestPassword is all that bcrypt, and so the registry's htpasswd, can hold.
const longestPassword = 72

// login is how zarf reaches a registry or a git server.
type login struct {
	Address      string `json:"address"`
	PushUsername string `json:"pushUsername"`
	PushPassword string `json:"pushPassword"`
	PullUsername string `json:"pullUsername"`
	PullPassword string `json:"pullPassword"`
}

type setting struct {
	name, value string
	secret      bool
}

// settings names each part as its parameter is named, less the service.
func (l login) settings() []setting {
	return []setting{
		{"url", l.Address, false},
		{"push_username", l.PushUsername, false}, {"push_password", l.PushPassword, true},
		{"pull_username", l.PullUsername, false}, {"pull_password", l.PullPassword, true},
	}
}

func (p *plan) planLogin(have facts, asked request) error {
	base, given := have.stored, asked.given
	if have.unfinished != nil {
		base, p.wanted.Generated = have.unfinished.Login, have.unfinished.Generated
	}
	if given.Address != "" && given.Address != base.Address {
		base = have.stored
		if have.internal && !have.staysInternal {
			base = login{} // zarf's own accounts mean nothing there.
		}
	}
	if asked.rotate {
		if err := rotationRefusal(have, asked); err != nil {
			return err
		}
		// The passwords of an unfinished rotation may be in use already, and are as new as any.
		if !p.wanted.Generated {
			base.PushPassword, base.PullPassword, p.wanted.Generated = asked.generated[0], asked.generated[1], true
		}
	}
	p.wanted.Login = overlay(base, given, have.staysInternal)
	if err := loginRefusal(have, asked.service, p.wanted.Login); err != nil {
		return err
	}
	for i, next := range p.wanted.Login.settings() {
		if next == have.stored.settings()[i] {
			continue
		}
		name := asked.service + "_" + next.name
		p.updated = append(p.updated, name)
		if asked.rotate && next.secret && given.settings()[i].value == "" {
			p.because("rotate", "%s is generated anew", name)
		} else {
			p.because("credential", "%s differs from the stored one", name)
		}
	}
	if push := p.wanted.Login.PushPassword; asked.service == git && have.staysInternal &&
		push != have.stored.PushPassword && !gitea.FitsInit(push) {
		p.warn("git_push_password holds %s, which zarf's own component git-server would alter. "+
			"The server gets the password as it is, "+
			"but before zarf_init next deploys that component, as in an upgrade, you must set a plain one",
			gitea.UnfitText)
	}
	if p.wanted.Login.Address != have.stored.Address {
		p.Warnings = append(p.Warnings,
			fmt.Sprintf("nothing is copied from %s to %s; run the init and deploy tasks again to fill it",
				have.stored.Address, p.wanted.Login.Address))
	}
	return nil
}

// overlay keeps what is not given. Where one account both pushes and pulls, its two halves stay together.
func overlay(base, given login, internal bool) login {
	next := login{
		Address:      cmp.Or(given.Address, base.Address),
		PushUsername: cmp.Or(given.PushUsername, base.PushUsername),
		PushPassword: cmp.Or(given.PushPassword, base.PushPassword),
		PullUsername: cmp.Or(given.PullUsername, base.PullUsername),
		PullPassword: cmp.Or(given.PullPassword, base.PullPassword),
	}
	oneLogin := base.PullUsername == base.PushUsername && base.PullPassword == base.PushPassword
	if oneLogin && given.PullUsername+given.PullPassword == "" {
		next.PullUsername, next.PullPassword = next.PushUsername, next.PushPassword
	}
	// An external server may give one user two tokens, but zarf's own have one password for each.
	if internal && next.PullUsername == next.PushUsername {
		shared := cmp.Or(given.PushPassword, given.PullPassword, next.PushPassword)
		next.PushPassword = shared
		next.PullPassword = cmp.Or(given.PullPassword, shared)
	}
	return next
}

func rotationRefusal(have facts, asked request) error {
	switch {
	case !have.staysInternal:
		return fmt.Errorf("rotate cannot change the accounts of an external server; change them there, "+
			"and give them in %[1]s_push_password and %[1]s_pull_password", asked.service)
	case asked.given.PushPassword != "" && asked.given.PullPassword != "":
		return errors.New("rotate generates the passwords that the task leaves out, " +
			"and both are given; leave out rotate, or a password")
	}
	return nil
}

func loginRefusal(have facts, service string, wanted login) error {
	switch {
	case slices.ContainsFunc(wanted.settings(), func(s setting) bool { return s.value == "" }) &&
		wanted.Address != have.stored.Address:
		return fmt.Errorf(
			"an external %[1]s_url needs %[1]s_push_username and %[1]s_push_password, and both or neither of "+
				"%[1]s_pull_username and %[1]s_pull_password", service)
	case !have.staysInternal:
	case wanted.PushUsername == wanted.PullUsername && wanted.PushPassword != wanted.PullPassword:
		return fmt.Errorf("%s both pushes and pulls, and can have only one password; give the same, or only one",
			wanted.PushUsername)
	case service == registry && max(len(wanted.PushPassword), len(wanted.PullPassword)) > longestPassword:
		return fmt.Errorf("registry_push_password and registry_pull_password "+
			"can be at most %d bytes long in zarf's own registry", longestPassword)
	case service == git && strings.ContainsRune(wanted.PushPassword, 0):
		return errors.New("git_push_password holds a NUL character, " +
			"with which the git server's pod could not start; give one without")
	case service == git && !have.internal:
		return errors.New("git_url: zarf cannot move from an external git server to its own; give an external one")
	case service == git &&
		(wanted.PushUsername != have.stored.PushUsername || wanted.PullUsername != have.stored.PullUsername):
		return fmt.Errorf("zarf cannot rename the users of its own git server, "+
			"%s and %s; leave out git_push_username and git_pull_username",
			have.stored.PushUsername, have.stored.PullUsername)
	}
	return nil
}
