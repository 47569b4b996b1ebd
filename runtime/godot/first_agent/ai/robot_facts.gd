extends SortieFacts

## The player has called the robot to a place.
@warning_ignore("unused_signal")
signal called(to: Vector2)


## How full its battery is, from 0 to 1.
func charge(robot: Robot) -> float:
	return robot.charge
