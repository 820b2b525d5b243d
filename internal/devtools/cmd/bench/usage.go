package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// usageVariable names the file to which each provider process adds a line.
const usageVariable = "BENCH_USAGE_FILE"

// usage covers all the provider processes of one command: the sum of their CPU time, and the largest peak.
type usage struct {
	cpu       time.Duration
	peakBytes int64
}

// measureProvider runs the real provider in this process's place, and returns its exit code.
func measureProvider(report string) int {
	command := exec.Command(os.Getenv("PROVIDER_BINARY"), os.Args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := command.Run()
	if err == nil {
		err = appendUsage(report, command.ProcessState)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func appendUsage(report string, process *os.ProcessState) error {
	resources, ok := process.SysUsage().(*syscall.Rusage)
	if !ok {
		return errors.New("this system does not report a process's memory")
	}
	peak := resources.Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	file, err := os.OpenFile(report, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, int64(process.UserTime()+process.SystemTime()), peak)
	return errors.Join(err, file.Close())
}

func readUsage(report string) (total usage, err error) {
	lines, err := os.ReadFile(report)
	if err != nil {
		return total, err
	}
	for line := range strings.Lines(string(lines)) {
		var one usage
		if _, err := fmt.Sscan(line, &one.cpu, &one.peakBytes); err != nil {
			return total, err
		}
		total.cpu, total.peakBytes = total.cpu+one.cpu, max(total.peakBytes, one.peakBytes)
	}
	return total, nil
}
