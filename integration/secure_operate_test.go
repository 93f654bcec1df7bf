package integration

import (
	"io"
	"testing"

	"github.com/gomr-project/gomr/internal/auth"
	"github.com/gomr-project/gomr/internal/testenv"
	"github.com/gomr-project/gomr/internal/web"
)

func TestSecureCommands(t *testing.T) { testCommands(t, Secure(t)) }

func TestSecureJar(t *testing.T) { testJar(t, Secure(t)) }

func TestSecureRefusals(t *testing.T) {
	testenv.Long(t)
	testRefusals(t, Secure(t))
}

func TestSecureDoctorWithoutTicket(t *testing.T) {
	cmd := Secure(t).Command(t, Build(t, "./cmd/gomr"), "doctor")
	cmd.Env = append(cmd.Env, "KRB5CCNAME=FILE:"+t.TempDir()+"/none")
	match(t, Run(t, cmd).Stdout, `(?s)ok +name lookup.*FAIL +Kerberos .*kinit`)
}

// The proxy, which speaks HTTPS and SPNEGO, names the job's owner to the master.
func TestSecurePage(t *testing.T) {
	c := Secure(t)
	r := c.try(t, "wait", "m_000000_0$", "gomr.master.worker=true", "mapreduce.cluster.acls.enabled=true")
	r.at("m_000000_0")
	eventually(t, "the job had a page", func() bool { return r.URL() != "" })
	body := must(web.New(c.Conf(t), must(auth.Current(c.Conf(t)))(t)).Open(t.Context(), web.Request{URL: r.URL(), Accept: "text/html"}))(t)
	defer body.Close()
	match(t, string(must(io.ReadAll(body))(t)), `<h1>trouble</h1><span class="state running">`)
	r.finish()
}
