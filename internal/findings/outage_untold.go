package findings

// OfUntoldOutage is the finding of an outage that the server shows to have reached nobody. outage says what and since when.
func OfUntoldOutage(outage string, cause Cause) Finding {
	return Finding{Code: OutageUntold, Summary: outage + ", and nobody has been told", Detail: cause.String()}
}
