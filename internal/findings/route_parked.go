package findings

// OfUnsafeParking is the finding of a parked route whose match the UI's editor cannot show. safeMatch is one that it can.
func OfUnsafeParking(id, safeMatch string) Finding {
	return Finding{
		Code: UnsafeParking, Summary: "A save in the UI would have this parked route take every alert",
		Detail: "Release 0.3.0 parked it with a match that the editor saves as {}. " + parkingRemedy(id, safeMatch),
	}
}

// OfRevivedRoute is the finding of a route that was parked, and can match again.
func OfRevivedRoute(id, safeMatch string) Finding {
	return Finding{
		Code: RevivedRoute, Summary: "This route was destroyed, and takes alerts again",
		Detail: "Someone has edited or saved it since. To keep it, rename it. " + parkingRemedy(id, safeMatch),
	}
}

func parkingRemedy(id, safeMatch string) string {
	return "To make it safe, disable it in the UI, or PATCH /api/v2/notification-routes/" + id + " with match_expression " + safeMatch + "."
}
