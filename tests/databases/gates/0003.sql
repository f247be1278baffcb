-- Revision 0003, with the ends of its logs removed. Four gates on main, of the commits a, b, b and c.
-- b takes a cycle more than a. It failed, and then passed against itself. baseline.json is a's `--save`.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE gates (
	id VARCHAR(32) NOT NULL, 
	"plan" JSON NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_gates PRIMARY KEY (id)
);
INSERT INTO "gates" VALUES('bc5f3b91a38b2c0f','{"jobs": [{"name": "probe add w32 plain ecp5-85f", "job_id": "ebf2b678cc6b7fc5", "baseline": null, "reused": {}, "max": {}, "min": {}}], "compares": true, "tolerance": {"area_percent": 2.0, "fmax_percent": 5.0}}',1.79850628719831919671e+09);
INSERT INTO "gates" VALUES('81fff09597dacf3e','{"jobs": [{"name": "probe add w32 plain ecp5-85f", "job_id": "7fbb52d65c4b6907", "baseline": {"id": "ebf2b678cc6b7fc5", "spec": {"scheme": "probe", "operation": "add", "set": "w32", "architecture": "plain", "parameters": {"wait": 5, "fault": 0, "depth": 2}, "device": "ecp5-85f", "speed_grade": 8, "target_mhz": 200.0, "strategy": "narrow", "until": "simulate", "seeds": 3, "vector_seed": 1, "cases": 20, "labels": {"branch": "main", "commit": "a"}, "vectors": null}, "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "vectors": "d0ff9545cf592ebc21d004d79da9dd61043a60aedd0d1770642d7654e4c1efc4", "routed_seeds": 0, "figures": {"cycles": 11.0, "compute_cycles": 7.0, "interval_cycles": 7.0, "max_cycles": 11.0, "key_load_cycles": 5.0, "constant_time": 1.0}}, "reused": {}, "max": {}, "min": {}}], "compares": true, "tolerance": {"area_percent": 2.0, "fmax_percent": 5.0}}',1.79850629572486400602e+09);
INSERT INTO "gates" VALUES('4ebd7be40fbd7cab','{"jobs": [{"name": "probe add w32 plain ecp5-85f", "job_id": "9b58d8a250face4c", "baseline": {"id": "7fbb52d65c4b6907", "spec": {"scheme": "probe", "operation": "add", "set": "w32", "architecture": "plain", "parameters": {"wait": 5, "fault": 0, "depth": 2}, "device": "ecp5-85f", "speed_grade": 8, "target_mhz": 200.0, "strategy": "narrow", "until": "simulate", "seeds": 3, "vector_seed": 1, "cases": 20, "labels": {"branch": "main", "commit": "b"}, "vectors": null}, "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "vectors": "d0ff9545cf592ebc21d004d79da9dd61043a60aedd0d1770642d7654e4c1efc4", "routed_seeds": 0, "figures": {"cycles": 12.0, "compute_cycles": 8.0, "interval_cycles": 8.0, "max_cycles": 12.0, "key_load_cycles": 5.0, "constant_time": 1.0}}, "reused": {}, "max": {}, "min": {}}], "compares": true, "tolerance": {"area_percent": 2.0, "fmax_percent": 5.0}}',1.79850630094223546979e+09);
INSERT INTO "gates" VALUES('45829ec2a5090847','{"jobs": [{"name": "probe add w32 plain ecp5-85f", "job_id": "2fb2c4d699a57d12", "baseline": {"id": "9b58d8a250face4c", "spec": {"scheme": "probe", "operation": "add", "set": "w32", "architecture": "plain", "parameters": {"wait": 5, "fault": 0, "depth": 2}, "device": "ecp5-85f", "speed_grade": 8, "target_mhz": 200.0, "strategy": "narrow", "until": "simulate", "seeds": 3, "vector_seed": 1, "cases": 20, "labels": {"branch": "main", "commit": "b"}, "vectors": null}, "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "vectors": "d0ff9545cf592ebc21d004d79da9dd61043a60aedd0d1770642d7654e4c1efc4", "routed_seeds": 0, "figures": {"cycles": 12.0, "compute_cycles": 8.0, "interval_cycles": 8.0, "max_cycles": 12.0, "key_load_cycles": 5.0, "constant_time": 1.0}}, "reused": {}, "max": {}, "min": {}}], "compares": true, "tolerance": {"area_percent": 2.0, "fmax_percent": 5.0}}',1.79850630364650177959e+09);
CREATE TABLE jobs (
	id VARCHAR(32) NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	scheme TEXT NOT NULL, 
	spec JSON NOT NULL, 
	result JSON NOT NULL, 
	cancelling BOOLEAN NOT NULL, 
	reserved_until DOUBLE NOT NULL, 
	created_at DOUBLE NOT NULL, 
	finished_at DOUBLE, copy_hash VARCHAR(64), tools JSON, 
	CONSTRAINT pk_jobs PRIMARY KEY (id)
);
INSERT INTO "jobs" VALUES('ebf2b678cc6b7fc5','succeeded','probe','{"scheme": "probe", "operation": "add", "set": "w32", "architecture": "plain", "parameters": {"wait": 5, "fault": 0, "depth": 2}, "device": "ecp5-85f", "speed_grade": 8, "target_mhz": 200.0, "strategy": "narrow", "until": "simulate", "seeds": 3, "vector_seed": 1, "cases": 20, "labels": {"branch": "main", "commit": "a"}, "vectors": null}','{"failure": null, "simulation": {"workload": "model", "cases": 24, "passed": 24, "measured": 20, "cycles": {"min": 11, "mean": 11.0, "max": 11}, "compute_cycles": {"min": 7, "mean": 7.0, "max": 7}, "interval_cycles": 7.0, "key_load_cycles": 5, "constant_time": true, "block_bits": 32, "activities": [{"name": "waiting", "cycles": 5.0, "starts": 1.0}], "distribution": [{"min": 11, "max": 11, "count": 20}]}, "utilization": null, "timing": null, "performance": null, "warnings": [], "published": [], "provenance": {"pkbench_version": "0.1.0", "source_hash": "ccc796ce0357a1dcf8b37123c48563e1674a091c4b73866427cd67faee5da46c", "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "seeds": [], "steps": [{"name": "build", "key": "9895458b4a8a5a35219acc6f8242c18cb9035aa794f63619dab301bd01a3a310", "cached": false, "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "commands": ["verilator --cc --exe --top-module dut -Wno-fatal -O3 --x-assign unique --x-initial unique --Mdir obj -o bench -LDFLAGS ''-static-libstdc++ -static-libgcc -Wl,--as-needed'' lib/math_pkg.sv lib/stream_pkg.sv dut.sv lib/ram.sv lib/reply_writer.sv lib/stream_port.sv probe.sv bench.cpp", "make -C obj -f Vdut.mk OBJCACHE=ccache OPT_FAST=-O1 VM_PARALLEL_BUILDS=0"], "seconds": 6.474, "peak_memory_mb": 236.2}, {"name": "simulate", "key": "fd77fd17145febe176d9f1502ebbad6a478860f7210956dcdf2d5ca5228f3551", "cached": false, "tools": {"verilator": "5.052"}, "commands": ["./bench stimulus.txt replies.txt 1 5000"], "seconds": 0.025, "peak_memory_mb": 2.6}], "shipped": false, "stale": false}, "artifacts": {"sources.json": {"sha256": "3b01a291b47d77c40ac71936ca7124ad2482531ba65d509fb2494ca29f1e4b47", "size": 22677}, "build.log": {"sha256": "20c64914e25a9f440f158d1595ac99da4f85f1decceaefa25f43b65db857f01a", "size": 3894}, "simulate.log": {"sha256": "ef0d4b264d178914dcbf1d52382874a7afebd17c4414eeea1305f8e06c928441", "size": 75}, "vectors.json": {"sha256": "d0ff9545cf592ebc21d004d79da9dd61043a60aedd0d1770642d7654e4c1efc4", "size": 3309}, "stimulus.txt": {"sha256": "0efccf2541f1845c2449849f3daa1833f1a1f24238d0d3c4ac1e44e295e322a4", "size": 1368}, "replies.txt": {"sha256": "050144d163f352540698113485b4671b9dbd0dfea288963cce40c257dfbbecb8", "size": 2553}}}',0,1.79850641338565707212e+09,1.79850628719740056986e+09,1.79850629380239033705e+09,'b0007ca7cf55b781ea3311b9e4cdfb7cf1d7b1d86e252202e8e4469a23b4780b','{"pkbench": "0.1.0+2cca2860", "yosys": "0.69", "verilator": "5.052", "gxx_impl_linux-64": "16.2.0", "zig": "0.17.1", "nextpnr-ecp5": "0.11.1.0.post826 (YoWASP)", "nextpnr-ice40": "0.11.1.0.post826 (YoWASP)"}');
INSERT INTO "jobs" VALUES('7fbb52d65c4b6907','succeeded','probe','{"scheme": "probe", "operation": "add", "set": "w32", "architecture": "plain", "parameters": {"wait": 5, "fault": 0, "depth": 2}, "device": "ecp5-85f", "speed_grade": 8, "target_mhz": 200.0, "strategy": "narrow", "until": "simulate", "seeds": 3, "vector_seed": 1, "cases": 20, "labels": {"branch": "main", "commit": "b"}, "vectors": null}','{"failure": null, "simulation": {"workload": "model", "cases": 24, "passed": 24, "measured": 20, "cycles": {"min": 12, "mean": 12.0, "max": 12}, "compute_cycles": {"min": 8, "mean": 8.0, "max": 8}, "interval_cycles": 8.0, "key_load_cycles": 5, "constant_time": true, "block_bits": 32, "activities": [{"name": "waiting", "cycles": 6.0, "starts": 1.0}], "distribution": [{"min": 12, "max": 12, "count": 20}]}, "utilization": null, "timing": null, "performance": null, "warnings": [], "published": [], "provenance": {"pkbench_version": "0.1.0", "source_hash": "ed81188e107f06abd2052f34cbdfdb2a0b25fbfaba2081518c883df4321c9b32", "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "seeds": [], "steps": [{"name": "build", "key": "d81ba23f62a86159880ae1883e0c10c5cc435ed28e2f4c75874da90a58031398", "cached": false, "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "commands": ["verilator --cc --exe --top-module dut -Wno-fatal -O3 --x-assign unique --x-initial unique --Mdir obj -o bench -LDFLAGS ''-static-libstdc++ -static-libgcc -Wl,--as-needed'' lib/math_pkg.sv lib/stream_pkg.sv dut.sv lib/ram.sv lib/reply_writer.sv lib/stream_port.sv probe.sv bench.cpp", "make -C obj -f Vdut.mk OBJCACHE=ccache OPT_FAST=-O1 VM_PARALLEL_BUILDS=0"], "seconds": 3.35, "peak_memory_mb": 214.2}, {"name": "simulate", "key": "6a4ff564dc7b896f2af2fcbb2a3a5b992bfc9d8db8a18779859aecc16c3a38f8", "cached": false, "tools": {"verilator": "5.052"}, "commands": ["./bench stimulus.txt replies.txt 1 5000"], "seconds": 0.028, "peak_memory_mb": 0.0}], "shipped": false, "stale": false}, "artifacts": {"sources.json": {"sha256": "460703c63f6ddd5f1e09ebb1971b3a0ae402946ae2aa2e8dab4727fc3caf5658", "size": 22677}, "build.log": {"sha256": "b06631eb3cd0324f98bc246dd5a2266a35983e88c80daed61f4ca4316fc0fdc7", "size": 3894}, "simulate.log": {"sha256": "913ad6cf8118fc5dc0e27a380fabedcac9b38990ac8cf8ba6e014c610328c42e", "size": 75}, "vectors.json": {"sha256": "d0ff9545cf592ebc21d004d79da9dd61043a60aedd0d1770642d7654e4c1efc4", "size": 3309}, "stimulus.txt": {"sha256": "0efccf2541f1845c2449849f3daa1833f1a1f24238d0d3c4ac1e44e295e322a4", "size": 1368}, "replies.txt": {"sha256": "26a6b0e9248b715bc2bd88380bfa50d13eba5fa7bbcd7b388c1af6519183c170", "size": 2566}}}',0,1.79850641885516119005e+09,1.79850629572390866275e+09,1.79850629932803940773e+09,'17c30475467dcf0758f9417ff257a98ca6750d1dd3b74192a5ad65c60201daa0','{"pkbench": "0.1.0+2cca2860", "yosys": "0.69", "verilator": "5.052", "gxx_impl_linux-64": "16.2.0", "zig": "0.17.1", "nextpnr-ecp5": "0.11.1.0.post826 (YoWASP)", "nextpnr-ice40": "0.11.1.0.post826 (YoWASP)"}');
INSERT INTO "jobs" VALUES('9b58d8a250face4c','succeeded','probe','{"scheme": "probe", "operation": "add", "set": "w32", "architecture": "plain", "parameters": {"wait": 5, "fault": 0, "depth": 2}, "device": "ecp5-85f", "speed_grade": 8, "target_mhz": 200.0, "strategy": "narrow", "until": "simulate", "seeds": 3, "vector_seed": 1, "cases": 20, "labels": {"branch": "main", "commit": "b"}, "vectors": null}','{"failure": null, "simulation": {"workload": "model", "cases": 24, "passed": 24, "measured": 20, "cycles": {"min": 12, "mean": 12.0, "max": 12}, "compute_cycles": {"min": 8, "mean": 8.0, "max": 8}, "interval_cycles": 8.0, "key_load_cycles": 5, "constant_time": true, "block_bits": 32, "activities": [{"name": "waiting", "cycles": 6.0, "starts": 1.0}], "distribution": [{"min": 12, "max": 12, "count": 20}]}, "utilization": null, "timing": null, "performance": null, "warnings": [], "published": [], "provenance": {"pkbench_version": "0.1.0", "source_hash": "ed81188e107f06abd2052f34cbdfdb2a0b25fbfaba2081518c883df4321c9b32", "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "seeds": [], "steps": [{"name": "build", "key": "d81ba23f62a86159880ae1883e0c10c5cc435ed28e2f4c75874da90a58031398", "cached": true, "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "commands": ["verilator --cc --exe --top-module dut -Wno-fatal -O3 --x-assign unique --x-initial unique --Mdir obj -o bench -LDFLAGS ''-static-libstdc++ -static-libgcc -Wl,--as-needed'' lib/math_pkg.sv lib/stream_pkg.sv dut.sv lib/ram.sv lib/reply_writer.sv lib/stream_port.sv probe.sv bench.cpp", "make -C obj -f Vdut.mk OBJCACHE=ccache OPT_FAST=-O1 VM_PARALLEL_BUILDS=0"], "seconds": 3.35, "peak_memory_mb": 214.2}, {"name": "simulate", "key": "6a4ff564dc7b896f2af2fcbb2a3a5b992bfc9d8db8a18779859aecc16c3a38f8", "cached": true, "tools": {"verilator": "5.052"}, "commands": ["./bench stimulus.txt replies.txt 1 5000"], "seconds": 0.028, "peak_memory_mb": 0.0}], "shipped": false, "stale": false}, "artifacts": {"sources.json": {"sha256": "460703c63f6ddd5f1e09ebb1971b3a0ae402946ae2aa2e8dab4727fc3caf5658", "size": 22677}, "build.log": {"sha256": "b06631eb3cd0324f98bc246dd5a2266a35983e88c80daed61f4ca4316fc0fdc7", "size": 3894}, "simulate.log": {"sha256": "913ad6cf8118fc5dc0e27a380fabedcac9b38990ac8cf8ba6e014c610328c42e", "size": 75}, "vectors.json": {"sha256": "d0ff9545cf592ebc21d004d79da9dd61043a60aedd0d1770642d7654e4c1efc4", "size": 3309}, "stimulus.txt": {"sha256": "0efccf2541f1845c2449849f3daa1833f1a1f24238d0d3c4ac1e44e295e322a4", "size": 1368}, "replies.txt": {"sha256": "26a6b0e9248b715bc2bd88380bfa50d13eba5fa7bbcd7b388c1af6519183c170", "size": 2566}}}',0,1.79850642096039271353e+09,1.79850630094132661824e+09,1.7985063010402328968e+09,'17c30475467dcf0758f9417ff257a98ca6750d1dd3b74192a5ad65c60201daa0','{"pkbench": "0.1.0+2cca2860", "yosys": "0.69", "verilator": "5.052", "gxx_impl_linux-64": "16.2.0", "zig": "0.17.1", "nextpnr-ecp5": "0.11.1.0.post826 (YoWASP)", "nextpnr-ice40": "0.11.1.0.post826 (YoWASP)"}');
INSERT INTO "jobs" VALUES('2fb2c4d699a57d12','succeeded','probe','{"scheme": "probe", "operation": "add", "set": "w32", "architecture": "plain", "parameters": {"wait": 5, "fault": 0, "depth": 2}, "device": "ecp5-85f", "speed_grade": 8, "target_mhz": 200.0, "strategy": "narrow", "until": "simulate", "seeds": 3, "vector_seed": 1, "cases": 20, "labels": {"branch": "main", "commit": "c"}, "vectors": null}','{"failure": null, "simulation": {"workload": "model", "cases": 24, "passed": 24, "measured": 20, "cycles": {"min": 12, "mean": 12.0, "max": 12}, "compute_cycles": {"min": 8, "mean": 8.0, "max": 8}, "interval_cycles": 8.0, "key_load_cycles": 5, "constant_time": true, "block_bits": 32, "activities": [{"name": "waiting", "cycles": 6.0, "starts": 1.0}], "distribution": [{"min": 12, "max": 12, "count": 20}]}, "utilization": null, "timing": null, "performance": null, "warnings": [], "published": [], "provenance": {"pkbench_version": "0.1.0", "source_hash": "ed81188e107f06abd2052f34cbdfdb2a0b25fbfaba2081518c883df4321c9b32", "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "seeds": [], "steps": [{"name": "build", "key": "d81ba23f62a86159880ae1883e0c10c5cc435ed28e2f4c75874da90a58031398", "cached": true, "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "commands": ["verilator --cc --exe --top-module dut -Wno-fatal -O3 --x-assign unique --x-initial unique --Mdir obj -o bench -LDFLAGS ''-static-libstdc++ -static-libgcc -Wl,--as-needed'' lib/math_pkg.sv lib/stream_pkg.sv dut.sv lib/ram.sv lib/reply_writer.sv lib/stream_port.sv probe.sv bench.cpp", "make -C obj -f Vdut.mk OBJCACHE=ccache OPT_FAST=-O1 VM_PARALLEL_BUILDS=0"], "seconds": 3.35, "peak_memory_mb": 214.2}, {"name": "simulate", "key": "6a4ff564dc7b896f2af2fcbb2a3a5b992bfc9d8db8a18779859aecc16c3a38f8", "cached": true, "tools": {"verilator": "5.052"}, "commands": ["./bench stimulus.txt replies.txt 1 5000"], "seconds": 0.028, "peak_memory_mb": 0.0}], "shipped": false, "stale": false}, "artifacts": {"sources.json": {"sha256": "460703c63f6ddd5f1e09ebb1971b3a0ae402946ae2aa2e8dab4727fc3caf5658", "size": 22677}, "build.log": {"sha256": "b06631eb3cd0324f98bc246dd5a2266a35983e88c80daed61f4ca4316fc0fdc7", "size": 3894}, "simulate.log": {"sha256": "913ad6cf8118fc5dc0e27a380fabedcac9b38990ac8cf8ba6e014c610328c42e", "size": 75}, "vectors.json": {"sha256": "d0ff9545cf592ebc21d004d79da9dd61043a60aedd0d1770642d7654e4c1efc4", "size": 3309}, "stimulus.txt": {"sha256": "0efccf2541f1845c2449849f3daa1833f1a1f24238d0d3c4ac1e44e295e322a4", "size": 1368}, "replies.txt": {"sha256": "26a6b0e9248b715bc2bd88380bfa50d13eba5fa7bbcd7b388c1af6519183c170", "size": 2566}}}',0,1.79850642367464470857e+09,1.79850630364106607432e+09,1.79850630378447794914e+09,'17c30475467dcf0758f9417ff257a98ca6750d1dd3b74192a5ad65c60201daa0','{"pkbench": "0.1.0+2cca2860", "yosys": "0.69", "verilator": "5.052", "gxx_impl_linux-64": "16.2.0", "zig": "0.17.1", "nextpnr-ecp5": "0.11.1.0.post826 (YoWASP)", "nextpnr-ice40": "0.11.1.0.post826 (YoWASP)"}');
CREATE TABLE labels (
	job_id VARCHAR(32) NOT NULL, 
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_labels PRIMARY KEY (job_id, name), 
	CONSTRAINT fk_labels_job_id FOREIGN KEY(job_id) REFERENCES jobs (id)
);
INSERT INTO "labels" VALUES('ebf2b678cc6b7fc5','branch','main');
INSERT INTO "labels" VALUES('ebf2b678cc6b7fc5','commit','a');
INSERT INTO "labels" VALUES('7fbb52d65c4b6907','branch','main');
INSERT INTO "labels" VALUES('7fbb52d65c4b6907','commit','b');
INSERT INTO "labels" VALUES('9b58d8a250face4c','branch','main');
INSERT INTO "labels" VALUES('9b58d8a250face4c','commit','b');
INSERT INTO "labels" VALUES('2fb2c4d699a57d12','branch','main');
INSERT INTO "labels" VALUES('2fb2c4d699a57d12','commit','c');
CREATE TABLE points (
	id VARCHAR(32) NOT NULL, 
	sweep_id VARCHAR(32), 
	latest BOOLEAN NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	failure VARCHAR(16), 
	scheme TEXT NOT NULL, 
	operation TEXT NOT NULL, 
	"set" TEXT NOT NULL, 
	architecture TEXT NOT NULL, 
	device TEXT NOT NULL, 
	workload VARCHAR(8) NOT NULL, 
	created_at DOUBLE NOT NULL, 
	lut4 INTEGER, 
	ff INTEGER, 
	bram INTEGER, 
	dsp INTEGER, 
	speed_grade INTEGER, 
	cycles DOUBLE, 
	compute_cycles DOUBLE, 
	interval_cycles DOUBLE, 
	fmax_mhz DOUBLE, 
	fmax_min_mhz DOUBLE, 
	fmax_max_mhz DOUBLE, 
	latency_us DOUBLE, 
	ops_per_s DOUBLE, 
	mbit_per_s DOUBLE, 
	lut_seconds DOUBLE, 
	target_mhz DOUBLE NOT NULL, 
	seeds INTEGER NOT NULL, 
	vector_seed INTEGER NOT NULL, 
	cases INTEGER NOT NULL, 
	parameters JSON NOT NULL, 
	spec_key VARCHAR(32) NOT NULL, 
	source_hash VARCHAR(32) NOT NULL, strategy TEXT DEFAULT 'plain' NOT NULL, shipped BOOLEAN DEFAULT 0 NOT NULL, stale BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_points PRIMARY KEY (id), 
	CONSTRAINT fk_points_id FOREIGN KEY(id) REFERENCES jobs (id), 
	CONSTRAINT fk_points_sweep_id FOREIGN KEY(sweep_id) REFERENCES sweeps (id)
);
INSERT INTO "points" VALUES('ebf2b678cc6b7fc5',NULL,0,'succeeded',NULL,'probe','add','w32','plain','ecp5-85f','model',1.79850628719740056986e+09,NULL,NULL,NULL,NULL,8,11.0,7.0,7.0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,200.0,3,1,20,'{"wait": 5, "fault": 0, "depth": 2}','441877fa4d3f1a82090ca6472c8dbb4a','ccc796ce0357a1dcf8b37123c48563e1','narrow',0,0);
INSERT INTO "points" VALUES('7fbb52d65c4b6907',NULL,0,'succeeded',NULL,'probe','add','w32','plain','ecp5-85f','model',1.79850629572390866275e+09,NULL,NULL,NULL,NULL,8,12.0,8.0,8.0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,200.0,3,1,20,'{"wait": 5, "fault": 0, "depth": 2}','441877fa4d3f1a82090ca6472c8dbb4a','ed81188e107f06abd2052f34cbdfdb2a','narrow',0,0);
INSERT INTO "points" VALUES('9b58d8a250face4c',NULL,0,'succeeded',NULL,'probe','add','w32','plain','ecp5-85f','model',1.79850630094132661824e+09,NULL,NULL,NULL,NULL,8,12.0,8.0,8.0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,200.0,3,1,20,'{"wait": 5, "fault": 0, "depth": 2}','441877fa4d3f1a82090ca6472c8dbb4a','ed81188e107f06abd2052f34cbdfdb2a','narrow',0,0);
INSERT INTO "points" VALUES('2fb2c4d699a57d12',NULL,1,'succeeded',NULL,'probe','add','w32','plain','ecp5-85f','model',1.79850630364106607432e+09,NULL,NULL,NULL,NULL,8,12.0,8.0,8.0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,200.0,3,1,20,'{"wait": 5, "fault": 0, "depth": 2}','441877fa4d3f1a82090ca6472c8dbb4a','ed81188e107f06abd2052f34cbdfdb2a','narrow',0,0);
CREATE TABLE receipts (
	"key" VARCHAR(64) NOT NULL, 
	fingerprint VARCHAR(64) NOT NULL, 
	made VARCHAR(32) NOT NULL, 
	CONSTRAINT pk_receipts PRIMARY KEY ("key")
);
CREATE TABLE stages (
	id INTEGER NOT NULL, 
	job_id VARCHAR(32) NOT NULL, 
	kind VARCHAR(16) NOT NULL, 
	seed INTEGER, 
	status VARCHAR(16) NOT NULL, 
	attempts INTEGER NOT NULL, 
	cached BOOLEAN NOT NULL, 
	sent_at DOUBLE, 
	lease VARCHAR(32), 
	lease_until DOUBLE, 
	step_key VARCHAR(64), 
	log_tail TEXT NOT NULL, 
	outcome JSON, 
	started_at DOUBLE, 
	finished_at DOUBLE, worker TEXT, 
	CONSTRAINT pk_stages PRIMARY KEY (id), 
	CONSTRAINT fk_stages_job_id FOREIGN KEY(job_id) REFERENCES jobs (id), 
	CONSTRAINT uq_stages_step_key UNIQUE (step_key)
);
INSERT INTO "stages" VALUES(1,'ebf2b678cc6b7fc5','simulate',NULL,'succeeded',1,0,NULL,NULL,NULL,NULL,'','{"failure": null, "simulation": {"workload": "model", "cases": 24, "passed": 24, "measured": 20, "cycles": {"min": 11, "mean": 11.0, "max": 11}, "compute_cycles": {"min": 7, "mean": 7.0, "max": 7}, "interval_cycles": 7.0, "key_load_cycles": 5, "constant_time": true, "block_bits": 32, "activities": [{"name": "waiting", "cycles": 5.0, "starts": 1.0}], "distribution": [{"min": 11, "max": 11, "count": 20}]}, "utilization": null, "route": null, "warnings": [], "steps": [{"name": "build", "key": "9895458b4a8a5a35219acc6f8242c18cb9035aa794f63619dab301bd01a3a310", "cached": false, "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "commands": ["verilator --cc --exe --top-module dut -Wno-fatal -O3 --x-assign unique --x-initial unique --Mdir obj -o bench -LDFLAGS ''-static-libstdc++ -static-libgcc -Wl,--as-needed'' lib/math_pkg.sv lib/stream_pkg.sv dut.sv lib/ram.sv lib/reply_writer.sv lib/stream_port.sv probe.sv bench.cpp", "make -C obj -f Vdut.mk OBJCACHE=ccache OPT_FAST=-O1 VM_PARALLEL_BUILDS=0"], "seconds": 6.474, "peak_memory_mb": 236.2}, {"name": "simulate", "key": "fd77fd17145febe176d9f1502ebbad6a478860f7210956dcdf2d5ca5228f3551", "cached": false, "tools": {"verilator": "5.052"}, "commands": ["./bench stimulus.txt replies.txt 1 5000"], "seconds": 0.025, "peak_memory_mb": 2.6}], "artifacts": {"sources.json": {"sha256": "3b01a291b47d77c40ac71936ca7124ad2482531ba65d509fb2494ca29f1e4b47", "size": 22677}, "build.log": {"sha256": "20c64914e25a9f440f158d1595ac99da4f85f1decceaefa25f43b65db857f01a", "size": 3894}, "simulate.log": {"sha256": "ef0d4b264d178914dcbf1d52382874a7afebd17c4414eeea1305f8e06c928441", "size": 75}, "vectors.json": {"sha256": "d0ff9545cf592ebc21d004d79da9dd61043a60aedd0d1770642d7654e4c1efc4", "size": 3309}, "stimulus.txt": {"sha256": "0efccf2541f1845c2449849f3daa1833f1a1f24238d0d3c4ac1e44e295e322a4", "size": 1368}, "replies.txt": {"sha256": "050144d163f352540698113485b4671b9dbd0dfea288963cce40c257dfbbecb8", "size": 2553}}}',1.79850628722459888455e+09,1.79850629380216717719e+09,NULL);
INSERT INTO "stages" VALUES(2,'7fbb52d65c4b6907','simulate',NULL,'succeeded',1,0,NULL,NULL,NULL,NULL,'','{"failure": null, "simulation": {"workload": "model", "cases": 24, "passed": 24, "measured": 20, "cycles": {"min": 12, "mean": 12.0, "max": 12}, "compute_cycles": {"min": 8, "mean": 8.0, "max": 8}, "interval_cycles": 8.0, "key_load_cycles": 5, "constant_time": true, "block_bits": 32, "activities": [{"name": "waiting", "cycles": 6.0, "starts": 1.0}], "distribution": [{"min": 12, "max": 12, "count": 20}]}, "utilization": null, "route": null, "warnings": [], "steps": [{"name": "build", "key": "d81ba23f62a86159880ae1883e0c10c5cc435ed28e2f4c75874da90a58031398", "cached": false, "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "commands": ["verilator --cc --exe --top-module dut -Wno-fatal -O3 --x-assign unique --x-initial unique --Mdir obj -o bench -LDFLAGS ''-static-libstdc++ -static-libgcc -Wl,--as-needed'' lib/math_pkg.sv lib/stream_pkg.sv dut.sv lib/ram.sv lib/reply_writer.sv lib/stream_port.sv probe.sv bench.cpp", "make -C obj -f Vdut.mk OBJCACHE=ccache OPT_FAST=-O1 VM_PARALLEL_BUILDS=0"], "seconds": 3.35, "peak_memory_mb": 214.2}, {"name": "simulate", "key": "6a4ff564dc7b896f2af2fcbb2a3a5b992bfc9d8db8a18779859aecc16c3a38f8", "cached": false, "tools": {"verilator": "5.052"}, "commands": ["./bench stimulus.txt replies.txt 1 5000"], "seconds": 0.028, "peak_memory_mb": 0.0}], "artifacts": {"sources.json": {"sha256": "460703c63f6ddd5f1e09ebb1971b3a0ae402946ae2aa2e8dab4727fc3caf5658", "size": 22677}, "build.log": {"sha256": "b06631eb3cd0324f98bc246dd5a2266a35983e88c80daed61f4ca4316fc0fdc7", "size": 3894}, "simulate.log": {"sha256": "913ad6cf8118fc5dc0e27a380fabedcac9b38990ac8cf8ba6e014c610328c42e", "size": 75}, "vectors.json": {"sha256": "d0ff9545cf592ebc21d004d79da9dd61043a60aedd0d1770642d7654e4c1efc4", "size": 3309}, "stimulus.txt": {"sha256": "0efccf2541f1845c2449849f3daa1833f1a1f24238d0d3c4ac1e44e295e322a4", "size": 1368}, "replies.txt": {"sha256": "26a6b0e9248b715bc2bd88380bfa50d13eba5fa7bbcd7b388c1af6519183c170", "size": 2566}}}',1.79850629578649973865e+09,1.79850629932783675187e+09,NULL);
INSERT INTO "stages" VALUES(3,'9b58d8a250face4c','simulate',NULL,'succeeded',1,1,NULL,NULL,NULL,NULL,'','{"failure": null, "simulation": {"workload": "model", "cases": 24, "passed": 24, "measured": 20, "cycles": {"min": 12, "mean": 12.0, "max": 12}, "compute_cycles": {"min": 8, "mean": 8.0, "max": 8}, "interval_cycles": 8.0, "key_load_cycles": 5, "constant_time": true, "block_bits": 32, "activities": [{"name": "waiting", "cycles": 6.0, "starts": 1.0}], "distribution": [{"min": 12, "max": 12, "count": 20}]}, "utilization": null, "route": null, "warnings": [], "steps": [{"name": "build", "key": "d81ba23f62a86159880ae1883e0c10c5cc435ed28e2f4c75874da90a58031398", "cached": true, "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "commands": ["verilator --cc --exe --top-module dut -Wno-fatal -O3 --x-assign unique --x-initial unique --Mdir obj -o bench -LDFLAGS ''-static-libstdc++ -static-libgcc -Wl,--as-needed'' lib/math_pkg.sv lib/stream_pkg.sv dut.sv lib/ram.sv lib/reply_writer.sv lib/stream_port.sv probe.sv bench.cpp", "make -C obj -f Vdut.mk OBJCACHE=ccache OPT_FAST=-O1 VM_PARALLEL_BUILDS=0"], "seconds": 3.35, "peak_memory_mb": 214.2}, {"name": "simulate", "key": "6a4ff564dc7b896f2af2fcbb2a3a5b992bfc9d8db8a18779859aecc16c3a38f8", "cached": true, "tools": {"verilator": "5.052"}, "commands": ["./bench stimulus.txt replies.txt 1 5000"], "seconds": 0.028, "peak_memory_mb": 0.0}], "artifacts": {"sources.json": {"sha256": "460703c63f6ddd5f1e09ebb1971b3a0ae402946ae2aa2e8dab4727fc3caf5658", "size": 22677}, "build.log": {"sha256": "b06631eb3cd0324f98bc246dd5a2266a35983e88c80daed61f4ca4316fc0fdc7", "size": 3894}, "simulate.log": {"sha256": "913ad6cf8118fc5dc0e27a380fabedcac9b38990ac8cf8ba6e014c610328c42e", "size": 75}, "vectors.json": {"sha256": "d0ff9545cf592ebc21d004d79da9dd61043a60aedd0d1770642d7654e4c1efc4", "size": 3309}, "stimulus.txt": {"sha256": "0efccf2541f1845c2449849f3daa1833f1a1f24238d0d3c4ac1e44e295e322a4", "size": 1368}, "replies.txt": {"sha256": "26a6b0e9248b715bc2bd88380bfa50d13eba5fa7bbcd7b388c1af6519183c170", "size": 2566}}}',1.79850630098852896695e+09,1.79850630104001903532e+09,NULL);
INSERT INTO "stages" VALUES(4,'2fb2c4d699a57d12','simulate',NULL,'succeeded',1,1,NULL,NULL,NULL,NULL,'','{"failure": null, "simulation": {"workload": "model", "cases": 24, "passed": 24, "measured": 20, "cycles": {"min": 12, "mean": 12.0, "max": 12}, "compute_cycles": {"min": 8, "mean": 8.0, "max": 8}, "interval_cycles": 8.0, "key_load_cycles": 5, "constant_time": true, "block_bits": 32, "activities": [{"name": "waiting", "cycles": 6.0, "starts": 1.0}], "distribution": [{"min": 12, "max": 12, "count": 20}]}, "utilization": null, "route": null, "warnings": [], "steps": [{"name": "build", "key": "d81ba23f62a86159880ae1883e0c10c5cc435ed28e2f4c75874da90a58031398", "cached": true, "tools": {"verilator": "5.052", "gxx_impl_linux-64": "16.2.0"}, "commands": ["verilator --cc --exe --top-module dut -Wno-fatal -O3 --x-assign unique --x-initial unique --Mdir obj -o bench -LDFLAGS ''-static-libstdc++ -static-libgcc -Wl,--as-needed'' lib/math_pkg.sv lib/stream_pkg.sv dut.sv lib/ram.sv lib/reply_writer.sv lib/stream_port.sv probe.sv bench.cpp", "make -C obj -f Vdut.mk OBJCACHE=ccache OPT_FAST=-O1 VM_PARALLEL_BUILDS=0"], "seconds": 3.35, "peak_memory_mb": 214.2}, {"name": "simulate", "key": "6a4ff564dc7b896f2af2fcbb2a3a5b992bfc9d8db8a18779859aecc16c3a38f8", "cached": true, "tools": {"verilator": "5.052"}, "commands": ["./bench stimulus.txt replies.txt 1 5000"], "seconds": 0.028, "peak_memory_mb": 0.0}], "artifacts": {"sources.json": {"sha256": "460703c63f6ddd5f1e09ebb1971b3a0ae402946ae2aa2e8dab4727fc3caf5658", "size": 22677}, "build.log": {"sha256": "b06631eb3cd0324f98bc246dd5a2266a35983e88c80daed61f4ca4316fc0fdc7", "size": 3894}, "simulate.log": {"sha256": "913ad6cf8118fc5dc0e27a380fabedcac9b38990ac8cf8ba6e014c610328c42e", "size": 75}, "vectors.json": {"sha256": "d0ff9545cf592ebc21d004d79da9dd61043a60aedd0d1770642d7654e4c1efc4", "size": 3309}, "stimulus.txt": {"sha256": "0efccf2541f1845c2449849f3daa1833f1a1f24238d0d3c4ac1e44e295e322a4", "size": 1368}, "replies.txt": {"sha256": "26a6b0e9248b715bc2bd88380bfa50d13eba5fa7bbcd7b388c1af6519183c170", "size": 2566}}}',1.79850630372485470768e+09,1.79850630378406667712e+09,NULL);
CREATE TABLE sweeps (
	id VARCHAR(32) NOT NULL, 
	request JSON NOT NULL, 
	skipped JSON NOT NULL, 
	cancelled BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, 
	CONSTRAINT pk_sweeps PRIMARY KEY (id)
);
CREATE TABLE tokens (
	id VARCHAR(32) NOT NULL, 
	name TEXT NOT NULL, 
	sha256 VARCHAR(64) NOT NULL, 
	scope VARCHAR(16) NOT NULL, 
	created_at DOUBLE NOT NULL, 
	revoked_at DOUBLE, 
	CONSTRAINT pk_tokens PRIMARY KEY (id), 
	CONSTRAINT uq_tokens_sha256 UNIQUE (sha256)
);
CREATE TABLE workers (
	name TEXT NOT NULL, 
	seen_at DOUBLE NOT NULL, tools JSON, concurrency INTEGER, 
	CONSTRAINT pk_workers PRIMARY KEY (name)
);
CREATE INDEX ix_jobs_status ON jobs (status);
CREATE INDEX ix_jobs_created_at ON jobs (created_at);
CREATE INDEX ix_jobs_scheme ON jobs (scheme);
CREATE INDEX ix_stages_status ON stages (status);
CREATE INDEX ix_stages_job_id ON stages (job_id);
CREATE INDEX ix_sweeps_created_at ON sweeps (created_at);
CREATE INDEX ix_points_spec_key ON points (spec_key);
CREATE INDEX ix_points_sweep_id ON points (sweep_id);
CREATE INDEX ix_points_listing ON points (created_at, id, status, scheme, shipped);
CREATE INDEX ix_labels_pair ON labels (name, value, job_id);
COMMIT;
