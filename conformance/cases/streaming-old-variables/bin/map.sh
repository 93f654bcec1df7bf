cat
echo "${map_input_file##*/} $map_input_start $map_input_length $mapred_task_partition $mapred_task_is_map [$mapred_reduce_tasks] ${mapred_task_id%%_*} ${mapreduce_job_id%%_*} $mapreduce_job_maps"
