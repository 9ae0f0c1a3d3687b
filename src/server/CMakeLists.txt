flywheel_layer(server USES console entity replica sim)
