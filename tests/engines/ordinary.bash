# An everyday image, and the check that its job gets through. Load it after lib.
# shellcheck shell=bash disable=SC2154

# job_archive NAME: as from `COPY main.py /app/` and `WORKDIR /app` on an image with Python.
job_archive() {
	local root=$ENGINE/job
	make_python_root "$root"
	mkdir -p "$root/app/data"
	install -d -m 700 "$root/root"
	cp "$TOP"/tests/engines/job/*.py "$root/app"
	echo seeded | tee "$root/app/data/seed" >"$root/root/.settings"
	echo 'root:x:0:' >"$root/etc/group"
	WORKDIR=/app image_archive "$1" "$root" python
}

JOB_OUTPUT='sandbox sandbox /root
data guarded.py main.py out.txt
seeded changed seeded'

# check_job RUN DIRECTORY: RUN starts a container, which gets a new volume and that directory.
check_job() {
	run -0 "$1" --rm --volume fresh:/data --volume "$2:/bound" job python main.py /data /bound
	output_is "$JOB_OUTPUT"
	expect "$(<"$2/result")" "done"
}
