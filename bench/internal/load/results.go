package load

import (
	"bufio"
	"errors"
	"os"

	vegeta "github.com/tsenart/vegeta/v12/lib"
)

// A ResultsFile saves hits in vegeta's own format, for `vegeta report` and `vegeta plot`.
type ResultsFile struct {
	file   *os.File
	buffer *bufio.Writer
	encode vegeta.Encoder
	err    error
}

// CreateResultsFile creates or empties the file at path.
func CreateResultsFile(path string) (*ResultsFile, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	buffer := bufio.NewWriterSize(file, 1<<20)
	return &ResultsFile{file: file, buffer: buffer, encode: vegeta.NewEncoder(buffer)}, nil
}

// Add saves a hit. Close reports any failure.
func (f *ResultsFile) Add(hit Hit) {
	hit.Method, hit.URL = hit.Route.Method(), hit.Server.String()+hit.ShopPath+hit.Route.Pattern()
	if f.err == nil {
		f.err = f.encode(hit.Result)
	}
}

// Close finishes the file.
func (f *ResultsFile) Close() error { return errors.Join(f.err, f.buffer.Flush(), f.file.Close()) }
