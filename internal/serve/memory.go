package serve

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const leastMemoryLimit = 160 << 20

func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		// The framework makes much garbage and keeps little, so the default collects hundreds of times in a plan.
		debug.SetGCPercent(800)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		followLiveHeap(struct{}{})
	}
}

// followLiveHeap sets the soft limit anew after each collection. Under a fixed one, a large result would leave the
// collector no room, and it would run without pause.
func followLiveHeap(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(leastMemoryLimit, 4*int64(live[0].Value.Uint64())))
	// Nothing refers to this object, so the next collection runs its cleanup.
	runtime.AddCleanup(new(*byte), followLiveHeap, struct{}{})
}
