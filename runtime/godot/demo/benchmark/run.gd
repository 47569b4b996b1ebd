extends SceneTree
## Times the demo's guards on their tree, and as a state machine in GDScript.
##
## godot --headless --fixed-fps 60 --script benchmark/run.gd -- [--agents 1000] [--frames 1800]
##
## Both crowds are in the demo's level at once, and take turns in each frame. A thief that cannot
## be caught goes round it, and throws stones. The crowds must end in the very same places.

const ByHand := preload("by_hand.gd")

var _machines: Array[ByHand] = []
var _began := 0
var _on_trees := 0
var _by_hand := 0


func _initialize() -> void:
	await process_frame
	# Handlers run in the order of their connection, and Sortie connects its own as it starts.
	physics_frame.connect(func() -> void: _began = Time.get_ticks_usec())
	Sortie.stop_recording()
	physics_frame.connect(_think)
	var agree := await _run("navigation", true)
	agree = await _run("straight lines", false) and agree
	quit(0 if agree else 1)


func _think() -> void:
	var seconds := root.get_physics_process_delta_time()
	var delta := Vector2(seconds, 0).x
	var between := Time.get_ticks_usec()
	for machine: ByHand in _machines:
		machine.think(seconds, delta)
	_by_hand += Time.get_ticks_usec() - between
	_on_trees += between - _began


func _run(title: String, navigates: bool) -> bool:
	var level: Node2D = (load("res://level.tscn") as PackedScene).instantiate()
	level.get_node(^"Guards").free()
	level.set_script(null)
	root.add_child(level)
	(level.get_node(^"Floor") as NavigationRegion2D).bake_navigation_polygon(false)
	var thief: Thief = level.get_node(^"Thief")
	# The navigation server takes in the floor on another thread.
	for frame: int in 10:
		OS.delay_msec(20)
		await process_frame

	var agents := _option("--agents", 1000)
	var frames := _option("--frames", 1800)
	var pairs: Array[Array] = []
	for has_brain: bool in [true, false]:
		pairs.append(range(agents).map(_add_guard.bind(level, navigates, has_brain)))
	_on_trees = 0
	_by_hand = 0
	var moods := {}
	for frame: int in frames:
		var turn := frame / 300.0
		thief.position = Vector2(480, 320) + Vector2(cos(turn) * 420, sin(2 * turn) * 220)
		if frame % 180 == 90:
			call_group(&"guards", &"hear", thief.position, Thief.STONE_LOUDNESS)
		await process_frame
		for guard: Guard in pairs[0]:
			moods[guard.mood] = moods.get(guard.mood, 0) + 1

	var agree: bool = pairs[0].map(_pose) == pairs[1].map(_pose) and moods.size() == 3
	var ticks := float(agents * frames)
	print(
		(
			"%s: %.2f us an agent on trees, %.2f by hand, ratio %.2f; %d%% of ticks calm; %s"
			% [
				title,
				_on_trees / ticks,
				_by_hand / ticks,
				float(_on_trees) / _by_hand,
				100 * moods.get(&"calm", 0) / ticks,
				"the crowds agree" if agree else "THE CROWDS DIFFER, or have lacked a mood"
			]
		)
	)
	_machines.clear()
	level.free()
	return agree


func _add_guard(index: int, level: Node2D, navigates: bool, has_brain: bool) -> Guard:
	var guard: Guard = (load("res://guard.tscn") as PackedScene).instantiate()
	var routes := level.get_node(^"Routes").get_children()
	guard.route = routes[index % routes.size()]
	guard.thief = level.get_node(^"Thief")
	var points := guard.route.points
	guard.position = points[0].lerp(points[1], fmod(index * 0.618, 1))
	if not navigates:
		guard.get_node(^"NavigationAgent2D").free()
	if not has_brain:
		guard.get_node(^"Brain").free()
		_machines.append(ByHand.new(guard))
	level.add_child(guard)
	guard.set_process(false)
	guard.hide()
	return guard


func _pose(guard: Guard) -> Array:
	return [guard.transform, guard.mood]


func _option(flag: String, otherwise: int) -> int:
	var arguments := OS.get_cmdline_user_args()
	return int(arguments[arguments.find(flag) + 1]) if flag in arguments else otherwise
