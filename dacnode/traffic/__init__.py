"""Traffic signals in SUMO: the bridge, the baselines, and the study behind `dacnode sumo`."""
