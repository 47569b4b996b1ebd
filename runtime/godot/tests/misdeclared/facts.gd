extends SortieFacts

signal pair(a: int, b: int)


func untyped(_agent):
	return 1


func fine(_agent) -> bool:
	return true
