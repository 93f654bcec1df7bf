package rpc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"google.golang.org/protobuf/proto"

	"github.com/gomr-project/gomr/internal/base/settings"
	"github.com/gomr-project/gomr/internal/hadoop/auth"
	"github.com/gomr-project/gomr/internal/hadoop/kerberos"
	"github.com/gomr-project/gomr/internal/hadoop/pb"
	"github.com/gomr-project/gomr/internal/hadoop/sasl"
	"github.com/gomr-project/gomr/security"
)

const (
	// The preamble always asks for SASL. A server that wants none says so at
	// once, which proves it alive before a call that may rightly take minutes.
	preamble = "hrpc\x09\x00\xdf"

	contextCall = -3
	saslCall    = -33

	firstDialTimeout = 5 * time.Second
	dialTimeout      = 20 * time.Second // ipc.client.connect.timeout
	handshakeTimeout = time.Minute
)

func (c *Client) dial(ctx context.Context, addr string) (*conn, error) {
	deadline := time.Now().Add(dialTimeout)
	if !c.reached.Load() && !auth.InContainer() {
		deadline = time.Now().Add(firstDialTimeout)
	}
	socket, err := (&net.Dialer{Deadline: deadline}).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, linkError{err}
	}
	cn := newConn(c.life, socket, c.replyTimeout)
	defer context.AfterFunc(ctx, func() { cn.fail(linkError{ctx.Err()}) })()

	h := handshake{Client: c, cn: cn, r: cn.r, addr: addr}
	if err := h.run(deadline); err != nil {
		cn.fail(err)
		if isLinkError(err) {
			return nil, err
		}
		return nil, fmt.Errorf("connect to the %s at %s: %w", c.Name, addr, err)
	}
	go cn.receive()
	return cn, nil
}

// A handshake authenticates one connection:
//
//	→ preamble, NEGOTIATE
//	← NEGOTIATE with offers, or SUCCESS if the server wants no authentication
//	→ INITIATE with one offer
//	⇄ CHALLENGE, RESPONSE
//	← SUCCESS
//	→ the connection's context
//
// Above the level of authentication, all that follows SUCCESS travels in WRAP messages.
type handshake struct {
	*Client
	cn   *conn
	r    io.Reader // the socket, beneath any layer
	addr string
}

func (h *handshake) run(deadline time.Time) error {
	socket := h.cn.socket
	if err := socket.SetDeadline(deadline); err != nil {
		return linkError{err}
	}
	if _, err := io.WriteString(socket, preamble); err != nil {
		return linkError{err}
	}
	reply, err := h.exchange(&pb.Sasl{State: pb.Sasl_NEGOTIATE.Enum()})
	if err != nil {
		return err
	}
	h.reached.Store(true)
	if err := socket.SetDeadline(time.Now().Add(handshakeTimeout)); err != nil {
		return linkError{err}
	}
	user, err := h.authenticate(reply.GetOffers())
	if err != nil {
		return err
	}
	if err := writeFrame(h.cn.w, h.header(contextCall, -1),
		&pb.ConnectionContext{User: user, Protocol: h.Protocol}); err != nil {
		return err
	}
	return socket.SetDeadline(time.Time{})
}

// authenticate takes up the best offer, and returns the user for the connection's context.
func (h *handshake) authenticate(offers []*pb.Sasl_Offer) (*pb.ConnectionContext_User, error) {
	byMethod := map[string]*pb.Sasl_Offer{}
	for _, o := range offers {
		byMethod[o.GetMethod()] = o
	}
	if offer := byMethod["TOKEN"]; offer != nil && h.Token != nil {
		if token := h.Token(); token != nil {
			return nil, h.withToken(offer, token)
		}
	}
	id := h.identity
	if offer := byMethod["KERBEROS"]; offer != nil && h.PrincipalKey != "" {
		if !id.Secure {
			return nil,
				errors.New("it requires Kerberos, but hadoop.security.authentication is not kerberos here: " +
					"set HADOOP_CONF_DIR to the cluster's client configuration")
		}
		return h.withKerberos(offer)
	}
	simple := byMethod["SIMPLE"]
	if simple == nil && len(offers) > 0 {
		return nil, errors.New("it requires a token, and this process has none for it")
	}
	if id.Secure && !settings.FallBackToSimple.Get(h.conf) {
		return nil, errors.New("it offers no Kerberos; to go on without, set ipc.client.fallback-to-simple-auth-allowed=true")
	}
	user := &pb.ConnectionContext_User{Effective: id.User, Real: id.RealUser}
	if simple == nil {
		return user, nil
	}
	return user, h.send(&pb.Sasl{State: pb.Sasl_INITIATE.Enum(), Offers: []*pb.Sasl_Offer{simple}})
}

func (h *handshake) withToken(offer *pb.Sasl_Offer, token *security.Token) error {
	if offer.GetMechanism() != "DIGEST-MD5" {
		return fmt.Errorf("it takes tokens by %s, and gomr has only DIGEST-MD5 (hadoop.security.sasl.mechanism)",
			offer.GetMechanism())
	}
	digest := &sasl.Digest{URI: offer.GetProtocol() + "/" + offer.GetServerId(), Policy: h.policy}
	digest.User, digest.Password = auth.DigestLogin(token)
	return h.converse(offer, digest)
}

func (h *handshake) withKerberos(offer *pb.Sasl_Offer) (*pb.ConnectionContext_User, error) {
	login, err := h.identity.Kerberos()
	if err != nil {
		return nil, err
	}
	service, err := h.serverPrincipal(offer.GetProtocol()+"/"+offer.GetServerId(), login.DefaultRealm())
	if err != nil {
		return nil, err
	}
	err = h.converse(offer, login.GSSAPI(service, h.policy))
	switch {
	case errors.Is(err, kerberos.ErrNoKDC) && h.admitted:
		return nil, linkError{err} // the KDC has answered before, and may again
	case Threw(err, "SaslException"):
		login.Forget(service)
		return nil, fmt.Errorf("it refused the Kerberos ticket of %s for %s, "+
			"so compare the two machines' clocks and look in its log: %w", login.Principal(), service, err)
	case h.identity.RealUser != "":
		return &pb.ConnectionContext_User{Effective: h.identity.User}, err
	}
	return &pb.ConnectionContext_User{Effective: login.Principal()}, err
}

// serverPrincipal checks the name that the server claims against the
// configuration, or else anyone with a keytab could pose as the server.
func (h *handshake) serverPrincipal(claimed, defaultRealm string) (string, error) {
	configured := strings.TrimSpace(h.conf.Get(h.PrincipalKey, ""))
	name, realm, hasRealm := strings.Cut(configured, "@")
	full := claimed
	if hasRealm {
		full += "@" + realm
	} else {
		realm = defaultRealm
	}
	if pattern := h.conf.Get(h.PrincipalKey+".pattern", h.PrincipalPattern); pattern != "" {
		flat := strings.NewReplacer("/", "\x00") // Hadoop's wildcards cross a slash
		if ok, _ := doublestar.Match(flat.Replace(pattern), flat.Replace(claimed+"@"+realm)); !ok {
			return "", fmt.Errorf("its principal is %s@%s, which %s.pattern does not allow", claimed, realm, h.PrincipalKey)
		}
		return full, nil
	}
	if configured == "" {
		return "", fmt.Errorf("its principal is %s, but %s is not set", claimed, h.PrincipalKey)
	}
	host, _, _ := net.SplitHostPort(h.addr)
	if claimed != strings.Replace(name, "_HOST", strings.ToLower(host), 1) && claimed != auth.ServerPrincipal(name, host) {
		return "", fmt.Errorf("its principal is %s, but %s says %s",
			claimed, h.PrincipalKey, auth.ServerPrincipal(configured, host))
	}
	return full, nil
}

func (h *handshake) converse(offer *pb.Sasl_Offer, m sasl.Mechanism) error {
	challenge := offer.GetChallenge()
	offer.Challenge = nil
	msg := &pb.Sasl{State: pb.Sasl_INITIATE.Enum(), Offers: []*pb.Sasl_Offer{offer}}
	for {
		answer, err := m.Step(challenge)
		if err != nil {
			return err
		}
		msg.Token = append([]byte{}, answer...) // present even if empty
		reply, err := h.exchange(msg)
		if err != nil {
			return err
		}
		challenge = reply.GetToken()
		if reply.GetState() == pb.Sasl_SUCCESS {
			break
		}
		msg = &pb.Sasl{State: pb.Sasl_RESPONSE.Enum()}
	}
	if len(challenge) > 0 { // DIGEST-MD5's proof comes with SUCCESS
		if _, err := m.Step(challenge); err != nil {
			return err
		}
	}
	layer, err := m.Layer()
	if layer == nil {
		return err
	}
	h.cn.w = sasl.Writer{Layer: layer, Send: func(wrapped []byte) error {
		return h.send(&pb.Sasl{State: pb.Sasl_WRAP.Enum(), Token: wrapped})
	}}
	h.cn.r = &sasl.Reader{Layer: layer, Next: func() ([]byte, error) {
		reply, err := h.receive()
		return reply.GetToken(), err
	}}
	return nil
}

func (h *handshake) exchange(msg *pb.Sasl) (*pb.Sasl, error) {
	if err := h.send(msg); err != nil {
		return nil, err
	}
	return h.receive()
}

func (h *handshake) send(msg *pb.Sasl) error {
	return writeFrame(h.cn.socket, h.header(saslCall, -1), msg)
}

func (h *handshake) receive() (*pb.Sasl, error) {
	header, body, err := readFrame(h.r)
	if err != nil {
		return nil, err
	}
	if err := errorOf(header); err != nil {
		return nil, err
	}
	reply := new(pb.Sasl)
	_, err = consume(body, reply)
	return reply, err
}

func writeFrame(w io.Writer, messages ...proto.Message) error {
	frame, err := NewFrame(messages...)
	if err != nil {
		return err
	}
	if _, err := w.Write(frame); err != nil {
		return linkError{err}
	}
	return nil
}
