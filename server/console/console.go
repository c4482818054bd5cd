// Package console is the page from which an operator watches and steers a sale. It is static
// files that call the HTTP API with the operator's key, so it can do nothing that the key cannot.
//
// The package is the service's own, and no API. Other programs use till/client.
package console

import (
	"cmp"
	"embed"
	"path"

	"github.com/valyala/fasthttp"
)

// The page runs and loads only its own files, and the browser refuses to turn a string into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

//go:embed assets
var assets embed.FS

var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// Serve answers with the named file, or with the page if the name is empty. It reports whether
// there is such a file.
func Serve(ctx *fasthttp.RequestCtx, name string) bool {
	name = cmp.Or(name, "index.html")
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		return false
	}
	ctx.SetContentType(contentTypes[path.Ext(name)])
	ctx.Response.Header.Set("Content-Security-Policy", policy)
	ctx.Response.Header.Set("X-Content-Type-Options", "nosniff")
	ctx.Response.Header.Set("Referrer-Policy", "no-referrer")
	ctx.Response.Header.Set("Cache-Control", "no-cache")
	ctx.SetBody(content)
	return true
}
