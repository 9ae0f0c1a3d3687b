flywheel_layer(entity USES models)
