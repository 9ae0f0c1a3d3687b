flywheel_layer(stream USES base level)
