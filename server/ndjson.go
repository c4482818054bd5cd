package server

import (
	"bufio"
	"bytes"
	"net"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/valyala/fasthttp"
)

const contentTypeLines = "application/x-ndjson"

// A lineWriter sends a long task's answer as one JSON object a line. A client that has gone away
// does not stop the task.
type lineWriter struct {
	out        *bufio.Writer
	connection net.Conn
	step       string
	sentAt     time.Time
}

// acceptsLines takes the media type only as the caller's first choice.
func (c *call) acceptsLines() bool {
	return bytes.HasPrefix(c.http.Request.Header.Peek(fasthttp.HeaderAccept), []byte(contentTypeLines))
}

// replyLines answers with a task's progress, and then the line that it returns or its problem. The
// task runs after the handler has returned, so it must not use the call.
func (s *Server) replyLines(c *call, r route, task func(*lineWriter) (last any, err error)) error {
	connection, id := c.http.Conn(), c.requestID()
	c.http.SetContentType(contentTypeLines)
	c.http.SetBodyStreamWriter(func(out *bufio.Writer) {
		lines := &lineWriter{out: out, connection: connection}
		defer func() { // The router's recovery does not reach this goroutine.
			if cause := recover(); cause != nil {
				lines.fail(s.panicked(cause, id))
			}
		}()
		if last, err := task(lines); err != nil {
			lines.fail(s.problemFor(err, r, func() string { return id }))
		} else {
			lines.send(last)
		}
	})
	return nil
}

// progress sends the first line of each step, and then one a second.
func (w *lineWriter) progress(step string, line any) {
	if step != w.step || time.Since(w.sentAt) > time.Second {
		w.step, w.sentAt = step, time.Now()
		w.send(line)
	}
}

func (w *lineWriter) fail(p *problem) { w.send(map[string]any{"problem": p}) }

func (w *lineWriter) send(line any) {
	_ = w.connection.SetWriteDeadline(time.Now().Add(writeTimeout))
	_ = json.MarshalWrite(w.out, line)
	_ = w.out.WriteByte('\n')
	_ = w.out.Flush()
}
