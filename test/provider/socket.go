package provider

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
)

// overSocket serves Codex's WebSocket, which takes one request after another.
func (s *Server) overSocket(w http.ResponseWriter, req *http.Request) {
	conn, err := websocket.Accept(w, req, nil)
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	socket := int(s.sockets.Add(1))

	// Only a reader notices that the client has left, so it goes on while a reply is held.
	ctx, left := context.WithCancel(s.t.Context())
	bodies := make(chan string)
	go func() {
		defer close(bodies)
		defer left()
		for {
			_, body, err := conn.Read(ctx)
			if err != nil {
				return
			}
			bodies <- string(body)
		}
	}()
	for body := range bodies {
		s.serve(ctx, arrival{wire: Codex, header: req.Header, socket: socket, body: body}, socketClient{ctx, conn})
	}
}

type socketClient struct {
	ctx  context.Context
	conn *websocket.Conn
}

func (c socketClient) send(e event) {
	_ = c.conn.Write(c.ctx, websocket.MessageText, []byte(encode(e.data)))
}

func (socketClient) flush() {}

func (c socketClient) fail(status int, _ time.Duration, body object) {
	body["type"], body["status"] = "error", status
	c.send(event{data: body})
}
