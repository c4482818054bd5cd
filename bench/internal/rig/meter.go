package rig

import (
	"context"
	"os"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/process"

	"till/bench/internal/report"
)

const (
	memoryInterval   = 100 * time.Millisecond
	childrenInterval = time.Second // Finding them means reading every process.
)

// A Meter watches what the generator and the service's processes use. A process that cannot be
// read has just exited, and keeps its last reading.
type Meter struct {
	families    []*family
	machineBusy float64
	stop        chan struct{}
	stopped     chan struct{}
}

// A family is a process and, for a store, its children.
type family struct {
	name         string
	parent       *process.Process
	withChildren bool
	before, now  map[int32]float64 // CPU seconds by process id.
	peakRSS      uint64
}

// StartMeter begins to watch the service, and this process.
func (v *Service) StartMeter(ctx context.Context) *Meter {
	m := &Meter{stop: make(chan struct{}), stopped: make(chan struct{})}
	for _, server := range v.servers {
		m.watch(ctx, report.Server, server.Pid(), false)
	}
	if v.hasRedis() {
		m.watch(ctx, report.Redis, v.Redis.Pid(), true)
	}
	if v.Postgres != nil {
		m.watch(ctx, report.Postgres, v.Postgres.Pid(), true)
	}
	m.watch(ctx, report.Generator, os.Getpid(), false)
	m.machineBusy = machineBusySeconds(ctx)
	go m.sample(ctx)
	return m
}

func (m *Meter) watch(ctx context.Context, name string, pid int, withChildren bool) {
	f := &family{
		name: name, parent: &process.Process{Pid: int32(pid)}, withChildren: withChildren,
		before: map[int32]float64{}, now: map[int32]float64{},
	}
	f.readCPU(ctx, f.before)
	m.families = append(m.families, f)
}

func (m *Meter) sample(ctx context.Context) {
	defer close(m.stopped)
	memory, children := time.Tick(memoryInterval), time.Tick(childrenInterval)
	for {
		select {
		case <-m.stop:
			return
		case <-memory:
			for _, f := range m.families {
				f.readMemory(ctx)
			}
		case <-children:
			for _, f := range m.families {
				f.readCPU(ctx, f.now)
			}
		}
	}
}

// Finish returns what each process used, with the servers as one, and the CPU seconds of the
// whole machine.
func (m *Meter) Finish(ctx context.Context) (processes []report.Process, machineSeconds float64) {
	close(m.stop)
	<-m.stopped
	for _, f := range m.families {
		f.readCPU(ctx, f.now)
		f.readMemory(ctx)
		if len(processes) == 0 || processes[len(processes)-1].Name != f.name {
			processes = append(processes, report.Process{Name: f.name})
		}
		used := &processes[len(processes)-1]
		used.PeakRSSBytes += f.peakRSS
		for pid, seconds := range f.now {
			used.CPUSeconds += seconds - f.before[pid]
		}
	}
	return processes, machineBusySeconds(ctx) - m.machineBusy
}

func (f *family) readCPU(ctx context.Context, into map[int32]float64) {
	members := []*process.Process{f.parent}
	if f.withChildren {
		children, _ := f.parent.ChildrenWithContext(ctx)
		members = append(members, children...)
	}
	for _, member := range members {
		if times, err := member.TimesWithContext(ctx); err == nil {
			into[member.Pid] = times.User + times.System
		}
	}
}

// readMemory leaves out Postgres, whose processes share most of theirs.
func (f *family) readMemory(ctx context.Context) {
	if f.name == report.Postgres {
		return
	}
	if memory, err := f.parent.MemoryInfoWithContext(ctx); err == nil {
		f.peakRSS = max(f.peakRSS, memory.RSS)
	}
}

func machineBusySeconds(ctx context.Context) (busy float64) {
	times, _ := cpu.TimesWithContext(ctx, false)
	for _, t := range times {
		busy += t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal
	}
	return busy
}
