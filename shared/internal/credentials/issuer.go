package credentials

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"golang.org/x/oauth2"
	"k8s.io/client-go/rest"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

const (
	authorityFile = "idp-certificate-authority"
	maxDiscovery  = 1 << 20
	issuerCure    = "check idp-issuer-url and idp-certificate-authority, and that the task's host can reach the issuer"
)

// refresh trades a refresh token for new tokens.
func refresh(ctx context.Context, provider map[string]string, token string) (tokens, error) {
	// An answer that is abandoned halfway takes the only valid refresh token with it.
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), stall.Limit)
	defer stop()
	authority, err := base64.StdEncoding.DecodeString(provider[authorityFile+"-data"])
	if err != nil {
		return tokens{}, fmt.Errorf("%s-data is not base64: %w", authorityFile, err)
	}
	client, err := rest.HTTPClientFor(&rest.Config{
		TLSClientConfig: rest.TLSClientConfig{CAFile: provider[authorityFile], CAData: authority},
	})
	if err != nil {
		return tokens{}, fmt.Errorf("%s: %w", authorityFile, err)
	}
	endpoint, err := tokenEndpoint(ctx, client, provider["idp-issuer-url"])
	if err != nil {
		return tokens{}, fmt.Errorf("%w; %s", err, issuerCure)
	}
	config := oauth2.Config{
		ClientID: provider["client-id"], ClientSecret: provider["client-secret"],
		Endpoint: oauth2.Endpoint{TokenURL: endpoint},
	}
	answer, err := config.TokenSource(context.WithValue(ctx, oauth2.HTTPClient, client),
		&oauth2.Token{RefreshToken: token}).Token()
	if refusal, answered := errors.AsType[*oauth2.RetrieveError](err); answered && refusal.ErrorCode != "" {
		return tokens{}, fmt.Errorf("the issuer refused its refresh token (%s); "+
			"log in again, so that the kubeconfig has a new one", refusal.ErrorCode)
	} else if answered {
		return tokens{}, fmt.Errorf("the issuer answered %s; check its health, and run the task again",
			refusal.Response.Status)
	} else if err != nil {
		return tokens{}, fmt.Errorf("%w; %s", err, issuerCure)
	}
	id, _ := answer.Extra("id_token").(string)
	return tokens{ID: id, Refresh: answer.RefreshToken}, nil
}

func tokenEndpoint(ctx context.Context, client *http.Client, issuer string) (string, error) {
	address := strings.TrimSuffix(issuer, "/") + "/.well-known/openid-configuration"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	var discovery struct {
		Endpoint string `json:"token_endpoint"`
	}
	if json.NewDecoder(io.LimitReader(response.Body, maxDiscovery)).Decode(&discovery) != nil ||
		discovery.Endpoint == "" {
		return "", fmt.Errorf("%s answered %s, and names no token endpoint", address, response.Status)
	}
	return discovery.Endpoint, nil
}
