<doc>
<p>one</p> x <p>two
lines</p>
<p></p>
</doc>
