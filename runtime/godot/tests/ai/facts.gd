extends SortieFacts

@warning_ignore_start("unused_signal")
## The bell has rung.
signal bell
signal noise(at: Vector2)
signal hurt(by: Node)


## Its hit points.
func health(agent) -> float:
	return agent.health


func scaled(_agent, vector: Vector2, times: int) -> Vector2:
	return vector * times


func children_of(_agent, node: Node) -> Array[Node]:
	return node.get_children()


func asked(agent) -> float:
	return agent.deed.call()


func height(agent: Node3D) -> float:
	return agent.position.y


func is_shown(_agent, sprite: Sprite2D) -> bool:
	return sprite.visible
