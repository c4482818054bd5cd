package server

import (
	_ "embed"

	"github.com/valyala/fasthttp"
)

//go:embed openapi.yaml
var openAPI []byte

var errNotOpen = unavailable("this server has not been able to use Postgres since it started; its log has the cause")

type healthBody struct {
	Status string `json:"status"`
}

func (*Server) getHealth(c *call) error { return c.reply(fasthttp.StatusOK, healthBody{"ok"}) }

func (s *Server) getReadiness(c *call) error {
	if s.draining.Load() {
		return unavailable("the server is about to stop")
	}
	if !s.open.Load() {
		return errNotOpen
	}
	if err := s.Engine.CheckReady(); err != nil {
		return unavailable(err.Error())
	}
	return c.reply(fasthttp.StatusOK, healthBody{"ok"})
}

func (*Server) getOpenAPI(c *call) error {
	c.http.SetContentType("application/yaml")
	c.http.Response.SetBodyRaw(openAPI)
	return nil
}
