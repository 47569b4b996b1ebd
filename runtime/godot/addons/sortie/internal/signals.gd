extends Object


## Returns a function that fits a signal of up to eight arguments, and passes the first of them,
## or null, to [param receiver].
static func adapter(receiver: Callable) -> Callable:
	return func(
		first: Variant = null,
		_b: Variant = null,
		_c: Variant = null,
		_d: Variant = null,
		_e: Variant = null,
		_f: Variant = null,
		_g: Variant = null,
		_h: Variant = null
	) -> void:
		receiver.call(first)
