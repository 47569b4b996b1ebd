extends Object
## Finds the scenery for the map in Sortie's editor.

const GROUP := &"sortie_map"
const CIRCLE_CORNERS := 16


## Draws the agents, and the nodes of [constant GROUP]. A static body is drawn by the outlines of
## its shapes, and any other node as a dot with its name. A 2D game with no such scenery gets the
## outline of its window, which gives the map a scale.
static func draw(scene: SceneTree) -> void:
	var dots: Array[Node] = []
	var outlines := []
	for node: Node in scene.get_nodes_in_group(GROUP):
		if node is StaticBody2D or node is StaticBody3D:
			outlines.append_array(node.get_children().map(_outline_of).filter(_has_points))
		else:
			dots.append(node)
	if outlines.is_empty() and scene.root.get_camera_3d() == null:
		var to_world := scene.root.canvas_transform.affine_inverse()
		outlines.append(Array(to_world * _corners(scene.root.get_visible_rect())))
	SortieEngine.draw(dots, outlines)


static func _has_points(outline: Array) -> bool:
	return not outline.is_empty()


static func _outline_of(node: Node) -> Array:
	if node is CollisionPolygon2D:
		var polygon: CollisionPolygon2D = node
		return Array(polygon.global_transform * polygon.polygon)
	if node is CollisionShape2D and (node as CollisionShape2D).shape:
		var flat: CollisionShape2D = node
		var box := flat.shape.get_rect()
		var corners := _circle(box) if flat.shape is CircleShape2D else _corners(box)
		return Array(flat.global_transform * corners)
	if node is CollisionShape3D and (node as CollisionShape3D).shape:
		var solid: CollisionShape3D = node
		var box := solid.shape.get_debug_mesh().get_aabb()
		var outline := []
		for corner: Vector2 in _corners(Rect2(box.position.x, box.position.z, box.size.x, box.size.z)):
			outline.append(solid.global_transform * Vector3(corner.x, 0, corner.y))
		return outline
	return []


static func _corners(box: Rect2) -> PackedVector2Array:
	var across := Vector2(box.size.x, 0)
	return [box.position, box.position + across, box.end, box.end - across]


static func _circle(box: Rect2) -> PackedVector2Array:
	var corners: PackedVector2Array = []
	for index: int in CIRCLE_CORNERS:
		corners.append(Vector2.from_angle(TAU * index / CIRCLE_CORNERS) * box.size / 2)
	return corners
