package artifact

import (
	"context"
	"net/http"
	"net/url"
	"time"

	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
)

// abandonTime keeps a registry that is down from holding up the failure.
const abandonTime = 5 * time.Second

// session is the client of one blob's upload. It notes where the content goes, which oras-go does not tell.
type session struct {
	orasremote.Client
	location *url.URL
}

func (s *session) Do(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodPut {
		s.location = request.URL
	}
	return s.Client.Do(request)
}

// abandon deletes what a failed upload has written, if the registry lets it. That would keep a full disk full for a
// week, since no garbage collection takes it.
func (s *session) abandon(ctx context.Context, repository *orasremote.Repository) {
	if s.location == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abandonTime)
	defer cancel()
	ctx = auth.AppendRepositoryScope(ctx, repository.Reference, auth.ActionPull, auth.ActionPush)
	// The address holds the upload's length, so it is out of date. Its status gives the present one.
	for _, method := range []string{http.MethodGet, http.MethodDelete} {
		request, err := http.NewRequestWithContext(ctx, method, s.location.String(), nil)
		if err != nil {
			return
		}
		response, err := s.Client.Do(request)
		if err != nil {
			return
		}
		response.Body.Close()
		if now, err := response.Location(); err == nil && now.Host == s.location.Host {
			s.location = now
		}
	}
}
