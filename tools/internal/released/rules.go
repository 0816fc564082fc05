package released

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// brokenBy lists what would stop a playbook that was written for this contract from working as it did.
func (c contract) brokenBy(now contract) []string {
	var breaks []string
	kept := map[string]bool{}
	for name, before := range c {
		current, found := now.resolve(name)
		if !found {
			if _, parentFound := now.resolve(parent(name)); parentFound || parent(name) == "" {
				breaks = append(breaks, name+": removed")
			}
			continue
		}
		kept[current] = true
		for _, change := range before.brokenBy(now[current]) {
			breaks = append(breaks, name+": "+change)
		}
		for _, alias := range before.Aliases {
			if target, _ := now.resolve(parent(name) + "." + alias); target != current {
				breaks = append(breaks, name+": lost the alias "+alias)
			}
		}
	}
	for name, added := range now {
		if added.Required && !kept[name] && kept[parent(name)] {
			breaks = append(breaks, name+": new, and required")
		}
	}
	slices.Sort(breaks)
	return breaks
}

func parent(name string) string { return name[:max(0, strings.LastIndex(name, "."))] }

// resolve follows aliases, by which a renamed parameter keeps working.
func (c contract) resolve(name string) (string, bool) {
	if _, found := c[name]; found || parent(name) == "" {
		return name, found
	}
	owner, _ := c.resolve(parent(name))
	key := name[len(parent(name))+1:]
	for other, s := range c {
		if other == owner+"."+key || parent(other) == owner && slices.Contains(s.Aliases, key) {
			return other, true
		}
	}
	return "", false
}

func (s spec) brokenBy(now spec) []string {
	var breaks []string
	report := func(broken bool, format string, args ...any) {
		if broken {
			breaks = append(breaks, fmt.Sprintf(format, args...))
		}
	}
	// A parameter may come to take anything or to expand ~, and a result that could be anything may become one thing.
	narrows := func(before, after string) bool {
		if s.Returned != "" {
			return before != after && before != "raw"
		}
		return before != after && after != "raw" && (before != "str" || after != "path")
	}
	report(narrows(s.Type, now.Type), "the type changed from %s to %s", s.Type, now.Type)
	report(s.Type == now.Type && narrows(s.Elements, now.Elements),
		"the elements changed from %s to %s", s.Elements, now.Elements)
	report(now.Required && !s.Required, "now required")
	report(!s.Required && show(s.Default) != show(now.Default),
		"the default changed from %s to %s", show(s.Default), show(now.Default))
	report(len(s.Choices) == 0 && len(now.Choices) > 0, "now limited to %s", show(now.Choices))
	for _, choice := range s.Choices {
		report(len(now.Choices) > 0 &&
			!slices.ContainsFunc(now.Choices, func(other any) bool { return show(other) == show(choice) }),
			"lost the choice %s", show(choice))
	}
	report(s.Secret && !now.Secret, "no longer masked")
	report(s.Returned == "always" && now.Returned != "always", "no longer always returned")
	return breaks
}

// show is for values that were read from JSON or YAML, which always encode.
func show(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
