// Package relay forwards TCP connections, and can be cut off to imitate a network fault.
package relay

import (
	"io"
	"net"
	"sync"
)

// Relay forwards what a listener accepts to one address.
type Relay struct {
	listener net.Listener
	target   string

	mu   sync.Mutex
	cut  bool
	open map[net.Conn]bool
}

// Serve starts forwarding to target.
func Serve(listener net.Listener, target string) *Relay {
	r := &Relay{listener: listener, target: target, open: map[net.Conn]bool{}}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.forward(client)
		}
	}()
	return r
}

// Cut drops every connection, and drops new ones until Restore.
func (r *Relay) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut = true
	for client := range r.open {
		_ = client.Close() // It may have closed itself.
	}
}

// Restore undoes Cut.
func (r *Relay) Restore() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut = false
}

// Close stops the relay for good.
func (r *Relay) Close() error {
	r.Cut()
	return r.listener.Close()
}

func (r *Relay) admit(client net.Conn) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open[client] = true
	return !r.cut
}

func (r *Relay) forget(client net.Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.open, client)
}

func (r *Relay) forward(client net.Conn) {
	defer client.Close()
	defer r.forget(client)
	if !r.admit(client) {
		return
	}
	server, err := net.Dial("tcp", r.target)
	if err != nil {
		return
	}
	defer server.Close()
	// The two ends see any fault for themselves, as a closed connection.
	ended := make(chan struct{}, 2)
	go func() {
		_, _ = io.Copy(server, client)
		ended <- struct{}{}
	}()
	go func() {
		_, _ = io.Copy(client, server)
		ended <- struct{}{}
	}()
	<-ended
}
