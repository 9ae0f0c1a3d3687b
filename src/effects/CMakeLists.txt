flywheel_layer(effects USES base level)
