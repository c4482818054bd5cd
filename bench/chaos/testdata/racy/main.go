// Command racy has a data race, to show that the detector's report fails a chaos run.
package main

var count int

func main() {
	done := make(chan struct{})
	go func() {
		count++
		close(done)
	}()
	count++
	<-done
}
