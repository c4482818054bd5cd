package main

import "runtime"

// spareHeap is how much garbage may gather on top of what Go allows. A busy server has little live
// data, and would otherwise collect dozens of times a second.
const spareHeap = 24 << 20

// spaceOutCollections holds memory that is never touched, and so never resident, until it is released.
func spaceOutCollections() (release func()) {
	ballast := make([]byte, spareHeap)
	return func() { runtime.KeepAlive(ballast) }
}
