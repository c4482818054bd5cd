package bench

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

const (
	eraseLine   = "\r\x1b[K"
	logInterval = 2 * time.Second
)

// progress keeps one line up to date on a terminal, and writes a sparse log anywhere else.
type progress struct {
	out      io.Writer
	terminal bool
	lastLine time.Time
}

func newProgress(out io.Writer) *progress {
	file, isFile := out.(*os.File)
	return &progress{out: out, terminal: isFile && term.IsTerminal(int(file.Fd())), lastLine: time.Now()}
}

// update shows what is going on now.
func (p *progress) update(format string, args ...any) {
	if p.terminal {
		fmt.Fprintf(p.out, eraseLine+format, args...)
	} else if time.Since(p.lastLine) >= logInterval {
		p.done(format, args...)
	}
}

// done writes a line that stays.
func (p *progress) done(format string, args ...any) {
	p.clear()
	fmt.Fprintf(p.out, format+"\n", args...)
	p.lastLine = time.Now()
}

func (p *progress) clear() {
	if p.terminal {
		fmt.Fprint(p.out, eraseLine)
	}
}
