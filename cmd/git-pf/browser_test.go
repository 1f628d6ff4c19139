//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"gitpf/internal/testkit"
)

// browser is one tab of headless Chromium, driven by the DevTools protocol over a pipe.
type browser struct {
	*testing.T
	requests *os.File
	answers  *bufio.Reader
	session  string
	lastID   int
	loaded   bool
	// asked lists the URLs that the open page has asked for, and complaints what it made the browser log.
	asked, complaints []string
}

func startBrowser(t *testing.T) *browser {
	testkit.Needs(t, "chromium")
	b, home := &browser{T: t}, t.TempDir()
	cmd := exec.Command("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--user-data-dir="+home)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	in, requests, err := os.Pipe()
	b.check(err)
	answers, out, err := os.Pipe()
	b.check(err)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{in, out}, &syscall.SysProcAttr{Setpgid: true}
	b.check(cmd.Start())
	b.check(in.Close())
	b.check(out.Close())
	// A browser that hangs must end the test, not the whole run.
	b.check(answers.SetReadDeadline(time.Now().Add(5 * time.Minute)))
	b.requests, b.answers = requests, bufio.NewReader(answers)
	t.Cleanup(func() {
		// It quits when its pipe closes, and removes its temporary files.
		stop := time.AfterFunc(20*time.Second, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
		_, _, _ = requests.Close(), cmd.Wait(), answers.Close()
		stop.Stop()
	})

	target := b.call("Target.createTarget", `{"url":"about:blank"}`).TargetID
	b.session = b.call("Target.attachToTarget", `{"flatten":true,"targetId":`+quoted(target)+`}`).SessionID
	for _, domain := range []string{"Page", "Network", "Log"} {
		b.call(domain+".enable", `{}`)
	}
	return b
}

func (b *browser) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func quoted(text string) string {
	written, _ := json.Marshal(text)
	return string(written)
}

type browserResult struct {
	TargetID, SessionID, Data string
	Result                    struct{ Value string }
	ExceptionDetails          json.RawMessage
}

type browserMessage struct {
	ID     int
	Method string
	Result browserResult
	Error  json.RawMessage
	Params struct {
		Request struct{ URL string }
		Entry   struct{ Text string }
	}
}

func (b *browser) call(method, params string) browserResult {
	b.Helper()
	b.lastID++
	request, err := json.Marshal(struct {
		ID      int             `json:"id"`
		Session string          `json:"sessionId,omitempty"`
		Method  string          `json:"method"`
		Params  json.RawMessage `json:"params"`
	}{b.lastID, b.session, method, json.RawMessage(params)})
	b.check(err)
	_, err = b.requests.Write(append(request, 0))
	b.check(err)
	for {
		if message := b.receive(); message.Error != nil || message.Result.ExceptionDetails != nil {
			b.Fatalf("%s: %s%s", method, message.Error, message.Result.ExceptionDetails)
		} else if message.ID == b.lastID {
			return message.Result
		}
	}
}

func (b *browser) receive() (message browserMessage) {
	data, err := b.answers.ReadBytes(0)
	b.check(err)
	b.check(json.Unmarshal(data[:len(data)-1], &message))
	switch message.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Network.requestWillBeSent":
		b.asked = append(b.asked, message.Params.Request.URL)
	case "Log.entryAdded":
		b.complaints = append(b.complaints, message.Params.Entry.Text)
	}
	return message
}

func (b *browser) open(file string) {
	b.call("Runtime.evaluate", `{"expression":"''"}`) // Lets the events of the page before arrive.
	b.loaded, b.asked, b.complaints = false, nil, nil
	b.call("Page.navigate", `{"url":`+quoted((&url.URL{Scheme: "file", Path: file}).String())+`}`)
	for !b.loaded {
		b.receive()
	}
}

// eval gives an expression's value as text. It runs apart from the page's policy.
func (b *browser) eval(expression string) string {
	b.Helper()
	return b.call("Runtime.evaluate", `{"expression":`+quoted("String("+expression+")")+`}`).Result.Value
}

func (b *browser) emulate(width, scheme string) {
	b.call("Emulation.setDeviceMetricsOverride", `{"width":`+width+`,"height":800,"deviceScaleFactor":1,"mobile":false}`)
	b.call("Emulation.setEmulatedMedia", `{"features":[{"name":"prefers-color-scheme","value":"`+scheme+`"}]}`)
}

const (
	tabKey   = `"key":"Tab","windowsVirtualKeyCode":9`
	enterKey = `"key":"Enter","windowsVirtualKeyCode":13,"text":"\r"`
)

func (b *browser) press(key string) {
	b.call("Input.dispatchKeyEvent", `{"type":"keyDown",`+key+`}`)
	b.call("Input.dispatchKeyEvent", `{"type":"keyUp",`+key+`}`)
}
