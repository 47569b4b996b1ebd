extends "res://case.gd"
## The leaves and facts that come with the add-on.

## A floor in the shape of a U, whose arms are 100 wide.
const CORNERS = [[0, 0], [100, 0], [100, 200], [200, 200], [200, 0], [300, 0], [300, 300], [0, 300]]
const POLYGONS = [[0, 1, 2, 7], [2, 3, 6, 7], [3, 4, 5, 6]]


func walker(is_flat):
	var region = NavigationRegion2D.new() if is_flat else NavigationRegion3D.new()
	var mesh = NavigationPolygon.new() if is_flat else NavigationMesh.new()
	mesh.vertices = CORNERS.map(
		func(at): return Vector2(at[0], at[1]) if is_flat else Vector3(at[0], 0, at[1]) / 20
	)
	POLYGONS.map(mesh.add_polygon)
	region.set("navigation_polygon" if is_flat else "navigation_mesh", mesh)
	add_child(region)
	var body = CharacterBody2D.new() if is_flat else CharacterBody3D.new()
	body.position = Vector2(50, 50) if is_flat else Vector3(2.5, 0.1, 2.5)
	body.add_child(NavigationAgent2D.new() if is_flat else NavigationAgent3D.new(), true)
	for solid in [body] if is_flat else [body, add_node(StaticBody3D.new(), "Ground")]:
		var shape = CollisionShape2D.new() if is_flat else CollisionShape3D.new()
		shape.shape = (
			CircleShape2D.new()
			if is_flat
			else SphereShape3D.new() if solid == body else WorldBoundaryShape3D.new()
		)
		solid.add_child(shape)
	var server = NavigationServer2D if is_flat else NavigationServer3D
	var at = body.position
	await until(
		func():
			return (
				server.map_get_iteration_id(region.get_navigation_map()) > 0
				and (server.map_get_closest_point_owner(region.get_navigation_map(), at) == region.get_rid())
			)
	)
	return body


func test_go_to_2d_goes_round_and_fails_off_the_floor():
	var body = await walker(true)
	var brain = brain_with('GoTo2D(place: Var("place"), speed: 300)', 'vars: {"place": (250, 50)},', body)
	same(await play(brain, 45), "R")
	same(body.position.y > 150, true)
	same(
		[await play(brain), body.position.distance_to(Vector2(250, 50)) <= 4, body.velocity],
		["S", true, Vector2.ZERO]
	)
	brain.set_var("place", Vector2(400, 50))
	same(await play(brain), "F")


func test_go_to_3d_goes_round_on_the_ground():
	var body = await walker(false)
	body.position.y = 0.9
	var brain = brain_with("GoTo3D(place: (12.5, 0, 2.5), speed: 15, turns: true)", "", body)
	same(await play(brain, 40), "R")
	same(body.position.z > 7, true)
	same([await play(brain), body.position.distance_to(Vector3(12.5, 0.5, 2.5)) < 0.25], ["S", true])
	same(body.basis.z.z > 0.5, true)


func test_go_to_with_avoidance_and_through_a_save():
	var body = await walker(true)
	body.get_child(0).avoidance_enabled = true
	var brain = brain_with("GoTo2D(place: (50, 250), speed: 100)", "", body)
	same(await play(brain, 30), "R")
	Sortie.restore(Sortie.save())
	same(await play(brain), "S")


func test_go_to_without_a_navigation_agent_goes_straight():
	var brain = brain_with("GoTo2D(place: (0, 25), speed: 10, within: 0, turns: true)")
	same([ticks(brain, 4), brain.get_parent().position], ["RRRS", Vector2(0, 25)])
	same(is_equal_approx(brain.get_parent().rotation, PI / 2), true)


func test_go_to_without_a_floor_says_so():
	var body = Node2D.new()
	body.add_child(NavigationAgent2D.new())
	await frames(5)
	same(await play(brain_with("GoTo2D(place: (0, 250))", "", body)), "F")
	await frames(1)
	was_told("on no navigation region")


func test_go_to_without_a_floor_says_so_though_each_run_is_short():
	var body = CharacterBody3D.new()
	body.motion_mode = CharacterBody3D.MOTION_MODE_FLOATING
	body.add_child(NavigationAgent3D.new())
	await frames(5)
	var brain = brain_with("Timeout(seconds: 0.4, child: GoTo3D(place: (0, 0, 9)))", "", body)
	for attempt in 4:
		await play(brain)
	was_told("on no navigation region")


func test_go_to_fails_against_a_wall():
	for is_flat in [true, false]:
		var body = CharacterBody2D.new() if is_flat else CharacterBody3D.new()
		body.motion_mode = body.MOTION_MODE_FLOATING
		body.position.y = -30 if is_flat else 3
		var wall = add_node(StaticBody2D.new() if is_flat else StaticBody3D.new(), "Wall")
		var shapes = (
			[CircleShape2D, WorldBoundaryShape2D] if is_flat else [SphereShape3D, WorldBoundaryShape3D]
		)
		for index in 2:
			var shape = CollisionShape2D.new() if is_flat else CollisionShape3D.new()
			shape.shape = shapes[index].new()
			[body, wall][index].add_child(shape)
		var root = "GoTo2D(place: (50, 90))" if is_flat else "GoTo3D(place: (2, -5, 0))"
		var brain = brain_with(root, "", body)
		same([await play(brain, 100), await play(brain)], ["R", "F"])
		body.free()


func test_go_to_does_not_take_a_slow_body_for_a_stuck_one():
	same(await play(brain_with("GoTo2D(place: (10, 0), speed: 1)", "", CharacterBody2D.new())), "S")


func test_go_to_names_the_type_of_agent_that_it_needs():
	same(ticks(brain_with("GoTo3D(place: (1, 2, 3))")), "F")
	await frames(1)
	was_told("its `_start` takes (agent: Node3D)")


func test_call_method_checks_the_argument():
	var calls = {
		'"serve"': "`serve` of Ada takes `table: Sprite2D`, so the node needs an `argument`",
		'"serve", argument: 3': "`serve` of Ada takes `table: Sprite2D`, and was given 3",
		'"serve", argument: Expr("agent")': "and was given Ada:",
		'"heal", argument: 3': "`heal` of Ada takes no argument",
		'"swap", argument: 3': "needs 2 arguments",
		'"rotate", argument: "left"': "takes `radians: float`",
	}
	for settings in calls:
		var brain = brain_with("CallMethod(method: %s)" % settings)
		same([ticks(brain), $Ada.diary], ["F", []])
		await frames(1)
		was_told(calls[settings])
		$Ada.free()
	var root = """Sequence([CallMethod(method: "serve", argument: NoEntity), CallMethod(method: "note"),
		CallMethod(method: "serve", argument: Var("table")), CallMethod(method: "set_z_index", argument: 2),
		CallMethod(method: "add_to_group", argument: "staff"),
		CallMethod(method: "translate", argument: (1, 2))])"""
	var waiter = brain_with(root, 'vars: {"table": NoEntity},')
	waiter.set_var("table", add_node(Sprite2D.new(), "Table"))
	same([ticks(waiter), $Ada.diary == [null, "nothing", $Table], $Ada.z_index], ["S", true, 2])


func test_play_animation():
	var player = AnimationPlayer.new()
	player.add_animation_library("", AnimationLibrary.new())
	for title in ["wave", "bow"]:
		player.get_animation_library("").add_animation(title, Animation.new())
	var brain = brain_with('PlayAnimation(animation: "wave")')
	brain.add_sibling(player, true)
	same([await play(brain, 40), player.current_animation == &"wave"], ["R", true])
	var save = Sortie.save()
	player.play("bow")
	same(ticks(brain), "F")
	Sortie.restore(save)
	same(await play(brain, 30), "S")
	await play(brain, 5)
	brain.tree = ""
	same(player.is_playing(), false)


func test_play_animation_of_a_sprite():
	var sprite = AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	sprite.sprite_frames.set_animation_loop("default", false)
	sprite.sprite_frames.add_frame("default", PlaceholderTexture2D.new())
	var brain = brain_with('Sequence([PlayAnimation(animation: "default"), PlayAnimation(animation: "x")])')
	brain.add_sibling(sprite)
	same([await play(brain, 5), await play(brain)], ["R", "F"])
	await frames(1)
	was_told("has no animation `x`")


func test_call_method():
	var brain = brain_with(
		"""Sequence([CallMethod(method: "note"), CallMethod(method: "note", argument: (1, 2)),
		CallMethod(method: "is_nobody", argument: NoEntity), Invert(CallMethod(method: "is_nobody", argument: 1)),
		Invert(CallMethod(method: "note", on: NoEntity)), CallMethod(method: "nope", path: "Brain")])"""
	)
	same([ticks(brain), brain.get_parent().diary], ["F", ["nothing", Vector2(1, 2)]])
	await frames(1)
	was_told("main.ron:3: fault: `CallMethod` cannot run: Brain has no method `nope`")


func test_set_property():
	var brain = brain_with(
		"""Sequence([SetProperty(property: "modulate", to: "red"), SetProperty(property: "modulate:a", to: 0.5),
		SetProperty(property: "position", to: Expr("vec(1, 2)")),
		Fallback([SetProperty(property: "visible", to: 3), SetProperty(property: "nope", to: 1),
		SetProperty(property: "position.x", to: 1)])])"""
	)
	same([ticks(brain), $Ada.modulate, $Ada.position], ["F", Color(1, 0, 0, 0.5), Vector2(1, 2)])
	await frames(1)
	was_told("`visible` is a bool")
	was_told("no property `nope`")
	was_told("did you mean `position:x`?")


func test_wait_for_signal_also_after_a_restore():
	var brain = brain_with(
		'WaitForSignal(named: "child_entered_tree", on: Var("door"))', 'vars: {"door": NoEntity},'
	)
	var door = add_node(Node.new(), "Door")
	brain.set_var("door", door)
	same(ticks(brain, 2), "RR")
	Sortie.restore(Sortie.save())
	same(ticks(brain), "R")
	door.add_child(Node.new())
	same(ticks(brain, 2), "SR")
	same(door.child_entered_tree.get_connections().size(), 1)
	door.free()
	same(ticks(brain), "F")


func test_facts_of_place_and_groups():
	for x in [30, 5]:
		var other = add_node(Node3D.new(), "At%d" % x)
		other.position = Vector3(x, 0, 4)
		other.add_to_group("foes")
	var facts = [
		"position == vec(2, 0, 0)",
		"facing == vec(0, 0, -1)",
		"count(nodes_in('foes')) == 2",
		"nearest('foes').position == vec(5, 0, 4)",
		"distance_to(nearest('foes')) == 5",
		"distance_to(vec(2, 3, 0)) == 3",
		"distance_to(nearest('nobody')) > 1e30",
	]
	var brain = brain_with('If("%s")' % " && ".join(facts), "", Node3D.new())
	brain.get_parent().position.x = 2
	same(ticks(brain), "S")
	load_tree("""Tree(root: GoTo3D(place: "nearest('nobody').position"))""")
	same(ticks(brain), "F")
	await frames(1)
	was_told("`position` was asked about `NoEntity`")
