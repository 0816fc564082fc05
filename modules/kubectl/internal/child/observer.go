package child

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Write is one request that could change the cluster, with the object as it was just before.
type Write struct {
	Method  string
	Path    string
	Request []byte
	// Before is empty if there was no such object, or it could not be read.
	Before []byte
	// Status is 0 if no answer came.
	Status   int
	Response []byte
	// Assumed says that a dry run needed a namespace that does not exist, so Response is only the request.
	Assumed bool
}

type writeLog struct {
	mutex   sync.Mutex
	encoder *json.Encoder
}

func (l *writeLog) add(write Write) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.encoder.Encode(write)
}

// observer sits below authentication, so its own reads carry the credentials of the write that they precede.
type observer struct {
	next   http.RoundTripper
	orders Orders
	log    *writeLog
}

func (o *observer) RoundTrip(request *http.Request) (*http.Response, error) {
	if o.orders.NoCluster != "" {
		return nil, errors.New(o.orders.NoCluster)
	}
	if request.Method == http.MethodGet {
		return o.next.RoundTrip(request)
	}
	body, err := drain(request.Body)
	if err != nil {
		return nil, err
	}
	if o.orders.DryRun && !isDryRun(request, body) {
		return nil, fmt.Errorf("check mode stopped a %s that was not a dry run", request.Method)
	}
	write := Write{Method: request.Method, Path: request.URL.Path, Request: body}
	if request.Method != http.MethodPost {
		write.Before = o.read(request)
	}
	request = request.Clone(request.Context())
	request.Body = io.NopCloser(bytes.NewReader(body))
	response, err := o.next.RoundTrip(request)
	if err == nil {
		write.Response, err = drain(response.Body)
	}
	if err != nil {
		return nil, errors.Join(err, o.log.add(write))
	}
	if o.orders.DryRun && lacksNamespace(write) {
		// A real run of this manifest, or an earlier task, may create the namespace.
		write.Assumed, write.Response, response.StatusCode = true, body, http.StatusCreated
	}
	write.Status = response.StatusCode
	response.Body = io.NopCloser(bytes.NewReader(write.Response))
	return response, o.log.add(write)
}

// WrappedRoundTripper lets client-go reach the connection underneath, to cancel a request.
func (o *observer) WrappedRoundTripper() http.RoundTripper { return o.next }

func (o *observer) read(write *http.Request) []byte {
	request := write.Clone(write.Context())
	request.Method, request.Body, request.GetBody, request.ContentLength = http.MethodGet, nil, nil, 0
	request.URL.RawQuery = ""
	request.Header.Del("Content-Type")
	response, err := o.next.RoundTrip(request)
	if err != nil {
		return nil
	}
	defer func() { _ = response.Body.Close() }()
	object, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return nil
	}
	return object
}

// isDryRun reads a request as the API server does: a deletion's body, if it has one, overrides its query.
func isDryRun(request *http.Request, body []byte) bool {
	modes := request.URL.Query()["dryRun"]
	if request.Method == http.MethodDelete && len(body) > 0 {
		var options metav1.DeleteOptions
		if json.Unmarshal(body, &options) != nil {
			return false
		}
		modes = options.DryRun
	}
	return slices.Contains(modes, metav1.DryRunAll)
}

func lacksNamespace(write Write) bool {
	var status metav1.Status
	var object metav1.PartialObjectMetadata
	return json.Unmarshal(write.Response, &status) == nil && status.Reason == metav1.StatusReasonNotFound &&
		status.Details != nil && status.Details.Kind == "namespaces" &&
		json.Unmarshal(write.Request, &object) == nil && object.Kind != "" && object.Name+object.GenerateName != ""
}

func drain(body io.ReadCloser) ([]byte, error) {
	if body == nil {
		return nil, nil
	}
	data, err := io.ReadAll(body)
	return data, errors.Join(err, body.Close())
}
