flywheel_layer(sim USES collide move entity)
