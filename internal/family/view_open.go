package family

// Text is the string that is sent; "" for an open value that is sent as another type.
func (t Text) Text() string {
	if !t.attribute.IsOpen() {
		return t.Value()
	}
	text, _ := t.Sent().(string)
	return text
}

// Number returns a value that is sent as a number.
func (v View) Number() (number float64, isNumber bool) {
	number, isNumber = v.Sent().(float64)
	return number, isNumber
}
