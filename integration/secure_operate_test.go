package integration

import (
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

func TestSecureCommands(t *testing.T) { testCommands(t, Secure(t)) }

func TestSecureManual(t *testing.T) { runManual(t, Secure(t), kerberosBlocks) }

func TestSecureAdvice(t *testing.T) { testAdvice(t, Secure(t)) }

func TestSecureWaitingSaysWhy(t *testing.T) { testWaiting(t, Secure(t)) }

func TestSecureJavaJob(t *testing.T) {
	testenv.Long(t)
	testJavaJob(t, Secure(t))
}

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
