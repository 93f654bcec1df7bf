cat >/dev/null
echo "$1 $my_key"
