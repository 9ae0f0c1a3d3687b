flywheel_layer(entity USES collide)
