<!-- This hides YARN's defaults, which the local runner does not use, but would parse several times for each job. -->
<configuration/>
