flywheel_layer(sim USES console collide move entity)
