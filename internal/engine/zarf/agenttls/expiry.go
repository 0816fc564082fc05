package agenttls

import (
	"time"

	"github.com/zarf-dev/zarf/src/pkg/pki"
)

// RenewBefore is how long before its end an init renews a certificate.
const RenewBefore = 30 * 24 * time.Hour

// End takes a certificate that cannot be read for one that ended long ago.
func End(certificate pki.GeneratedPKI) time.Time {
	end, _ := EndOf(certificate.Cert)
	return end
}

// EndOf is End for any certificate in PEM.
func EndOf(certificate []byte) (end time.Time, isReadable bool) {
	leaf, err := pki.ParseCertFromPEM(certificate)
	if err != nil {
		return time.Unix(0, 0).UTC(), false
	}
	return leaf.NotAfter, true
}
