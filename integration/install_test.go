package integration

import (
	"maps"
	"slices"
	"testing"

	"github.com/gomr-project/gomr/internal/testing/testenv"
)

// installs are the ways to get the committed gomr. Each leaves the command in $WORK/bin.
var installs = map[string]string{
	"archive": `git clone -q "file://$GOMR_SOURCE" clone
		PLATFORMS=$(go env GOOS)/$(go env GOARCH) make -C clone dist
		(cd clone/dist && sha256sum -c SHA256SUMS)
		mkdir bin; tar -xzf clone/dist/*.tar.gz -C bin --strip-components 1; rm -rf clone`,
	"clone": `git clone -q "file://$GOMR_SOURCE" clone; GOBIN=$WORK/bin go -C clone install ./cmd/gomr`,
	// The go command fetches the module by git, and the others from this machine's cache of them.
	"module": `module=$(go -C "$GOMR_SOURCE" list -m); git clone -q --bare "file://$GOMR_SOURCE" remote
		export GOPROXY=file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY) GOSUMDB=off GONOPROXY=$module
		export GOMODCACHE=$WORK/modules GOFLAGS="$(go env GOFLAGS) -modcacherw"
		GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.file://$WORK/remote.insteadOf GIT_CONFIG_VALUE_0=https://$module \
			GIT_ALLOW_PROTOCOL=file GOBIN=$WORK/bin go install "$module/cmd/gomr@$(git -C remote rev-parse HEAD)"`,
}

// TestInstalled follows the tutorial, here and on YARN, with a gomr that knows nothing of this checkout.
func TestInstalled(t *testing.T) {
	testenv.Long(t)
	for _, program := range []string{"git", "make", "sha256sum"} {
		testenv.Need(t, program)
	}
	const page = "docs/tutorial.md"
	for _, way := range slices.Sorted(maps.Keys(installs)) {
		t.Run(way, func(t *testing.T) {
			g := guides[page]
			g.before = installs[way] + "\nunset GOMR_SOURCE; PATH=$WORK/bin:$PATH; hash -r\n" +
				`[ "$(command -v gomr)" = "$WORK/bin/gomr" ]` + "\n" + g.before
			g.follow(t, fenced(t, page))
		})
	}
}
