flywheel_layer(models USES collide formats)
