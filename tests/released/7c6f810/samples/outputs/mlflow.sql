BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('f4a9b2c7d1e6');
CREATE TABLE "assessments" (
	assessment_id VARCHAR(50) NOT NULL, 
	trace_id VARCHAR(50) NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	assessment_type VARCHAR(20) NOT NULL, 
	value TEXT NOT NULL, 
	error TEXT, 
	created_timestamp BIGINT NOT NULL, 
	last_updated_timestamp BIGINT NOT NULL, 
	source_type VARCHAR(50) NOT NULL, 
	source_id VARCHAR(250), 
	run_id VARCHAR(32), 
	span_id VARCHAR(50), 
	rationale TEXT, 
	overrides VARCHAR(50), 
	valid BOOLEAN NOT NULL, 
	assessment_metadata TEXT, 
	experiment_id INTEGER, 
	trace_timestamp_ms BIGINT, 
	aggregate_value FLOAT, 
	is_numeric_value BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT assessments_pk PRIMARY KEY (assessment_id), 
	CONSTRAINT fk_assessments_trace_id FOREIGN KEY(trace_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE budget_policies (
	budget_policy_id VARCHAR(36) NOT NULL, 
	budget_unit VARCHAR(32) NOT NULL, 
	budget_amount FLOAT NOT NULL, 
	duration_unit VARCHAR(32) NOT NULL, 
	duration_value INTEGER NOT NULL, 
	target_scope VARCHAR(32) NOT NULL, 
	budget_action VARCHAR(32) NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, target_value VARCHAR(255), 
	CONSTRAINT budget_policies_pk PRIMARY KEY (budget_policy_id)
);
CREATE TABLE "datasets" (
	dataset_uuid VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(500) NOT NULL, 
	digest VARCHAR(36) NOT NULL, 
	dataset_source_type VARCHAR(36) NOT NULL, 
	dataset_source TEXT NOT NULL, 
	dataset_schema TEXT, 
	dataset_profile TEXT, 
	CONSTRAINT dataset_pk PRIMARY KEY (experiment_id, name, digest), 
	CONSTRAINT fk_datasets_experiment_id_experiments FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE endpoint_bindings (
	endpoint_id VARCHAR(36) NOT NULL, 
	resource_type VARCHAR(50) NOT NULL, 
	resource_id VARCHAR(255) NOT NULL, 
	created_at BIGINT NOT NULL, 
	created_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), display_name VARCHAR(255), 
	CONSTRAINT endpoint_bindings_pk PRIMARY KEY (endpoint_id, resource_type, resource_id), 
	CONSTRAINT fk_endpoint_bindings_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE
);
CREATE TABLE endpoint_model_mappings (
	mapping_id VARCHAR(36) NOT NULL, 
	endpoint_id VARCHAR(36) NOT NULL, 
	model_definition_id VARCHAR(36) NOT NULL, 
	weight FLOAT NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, linkage_type VARCHAR(64) DEFAULT 'PRIMARY' NOT NULL, fallback_order INTEGER, 
	CONSTRAINT endpoint_model_mappings_pk PRIMARY KEY (mapping_id), 
	CONSTRAINT fk_endpoint_model_mappings_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE, 
	CONSTRAINT fk_endpoint_model_mappings_model_definition_id FOREIGN KEY(model_definition_id) REFERENCES model_definitions (model_definition_id)
);
CREATE TABLE endpoint_tags (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	endpoint_id VARCHAR(36) NOT NULL, 
	CONSTRAINT endpoint_tag_pk PRIMARY KEY ("key", endpoint_id), 
	CONSTRAINT fk_endpoint_tags_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE
);
CREATE TABLE "endpoints" (
	endpoint_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255), 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	routing_strategy VARCHAR(64), 
	fallback_config_json TEXT, 
	experiment_id INTEGER, 
	usage_tracking BOOLEAN DEFAULT '0' NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT endpoints_pk PRIMARY KEY (endpoint_id), 
	CONSTRAINT fk_endpoints_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE SET NULL, 
	CONSTRAINT uq_endpoints_workspace_name UNIQUE (workspace, name)
);
CREATE TABLE entity_associations (
	association_id VARCHAR(36) NOT NULL, 
	source_type VARCHAR(36) NOT NULL, 
	source_id VARCHAR(36) NOT NULL, 
	destination_type VARCHAR(36) NOT NULL, 
	destination_id VARCHAR(36) NOT NULL, 
	created_time BIGINT, 
	CONSTRAINT entity_associations_pk PRIMARY KEY (source_type, source_id, destination_type, destination_id)
);
CREATE TABLE "evaluation_dataset_records" (
	dataset_record_id VARCHAR(36) NOT NULL, 
	dataset_id VARCHAR(36) NOT NULL, 
	inputs JSON NOT NULL, 
	expectations JSON, 
	tags JSON, 
	source JSON, 
	source_id VARCHAR(36), 
	source_type VARCHAR(255), 
	created_time BIGINT, 
	last_update_time BIGINT, 
	created_by VARCHAR(255), 
	last_updated_by VARCHAR(255), 
	input_hash VARCHAR(64) NOT NULL, outputs JSON, 
	CONSTRAINT evaluation_dataset_records_pk PRIMARY KEY (dataset_record_id), 
	CONSTRAINT fk_evaluation_dataset_records_dataset_id FOREIGN KEY(dataset_id) REFERENCES evaluation_datasets (dataset_id) ON DELETE CASCADE, 
	CONSTRAINT unique_dataset_input UNIQUE (dataset_id, input_hash)
);
CREATE TABLE evaluation_dataset_tags (
	dataset_id VARCHAR(36) NOT NULL, 
	"key" VARCHAR(255) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT evaluation_dataset_tags_pk PRIMARY KEY (dataset_id, "key"), 
	CONSTRAINT fk_evaluation_dataset_tags_dataset_id FOREIGN KEY(dataset_id) REFERENCES evaluation_datasets (dataset_id) ON DELETE CASCADE
);
CREATE TABLE "evaluation_datasets" (
	dataset_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	schema TEXT, 
	profile TEXT, 
	digest VARCHAR(64), 
	created_time BIGINT, 
	last_update_time BIGINT, 
	created_by VARCHAR(255), 
	last_updated_by VARCHAR(255), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT evaluation_datasets_pk PRIMARY KEY (dataset_id)
);
CREATE TABLE "experiment_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	experiment_id INTEGER NOT NULL, 
	CONSTRAINT experiment_tag_pk PRIMARY KEY ("key", experiment_id), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id)
);
CREATE TABLE "experiments" (
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	artifact_location VARCHAR(256), 
	lifecycle_stage VARCHAR(32), 
	creation_time BIGINT, 
	last_update_time BIGINT, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT experiment_pk PRIMARY KEY (experiment_id), 
	CONSTRAINT experiments_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT uq_experiments_workspace_name UNIQUE (workspace, name)
);
INSERT INTO "experiments" VALUES(0,'Default','file:///samples/outputs/mlflow-artifacts/0','active',1798279992256,1798279992256,'default');
INSERT INTO "experiments" VALUES(1,'runner','file:///samples/outputs/mlflow-artifacts','active',1798279992329,1798279992329,'default');
CREATE TABLE guardrail_configs (
	endpoint_id VARCHAR(36) NOT NULL, 
	guardrail_id VARCHAR(36) NOT NULL, 
	execution_order INTEGER, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT guardrail_configs_pk PRIMARY KEY (endpoint_id, guardrail_id), 
	CONSTRAINT fk_guardrail_configs_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE, 
	CONSTRAINT fk_guardrail_configs_guardrail_id FOREIGN KEY(guardrail_id) REFERENCES guardrails (guardrail_id) ON DELETE CASCADE
);
CREATE TABLE guardrails (
	guardrail_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	scorer_version INTEGER NOT NULL, 
	stage VARCHAR(32) NOT NULL, 
	action VARCHAR(32) NOT NULL, 
	action_endpoint_id VARCHAR(36), 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT guardrails_pk PRIMARY KEY (guardrail_id), 
	CONSTRAINT fk_guardrails_scorer_version FOREIGN KEY(scorer_id, scorer_version) REFERENCES scorer_versions (scorer_id, scorer_version), 
	CONSTRAINT fk_guardrails_action_endpoint_id FOREIGN KEY(action_endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE SET NULL
);
CREATE TABLE input_tags (
	input_uuid VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	value VARCHAR(500) NOT NULL, 
	CONSTRAINT input_tags_pk PRIMARY KEY (input_uuid, name)
);
CREATE TABLE inputs (
	input_uuid VARCHAR(36) NOT NULL, 
	source_type VARCHAR(36) NOT NULL, 
	source_id VARCHAR(36) NOT NULL, 
	destination_type VARCHAR(36) NOT NULL, 
	destination_id VARCHAR(36) NOT NULL, step BIGINT DEFAULT '0' NOT NULL, 
	CONSTRAINT inputs_pk PRIMARY KEY (source_type, source_id, destination_type, destination_id)
);
CREATE TABLE issue_categories (
	issue_id VARCHAR(36) NOT NULL, 
	category_hash VARCHAR(64) NOT NULL, 
	category TEXT NOT NULL, 
	CONSTRAINT issue_categories_pk PRIMARY KEY (issue_id, category_hash), 
	CONSTRAINT fk_issue_categories_issue_id FOREIGN KEY(issue_id) REFERENCES issues (issue_id) ON DELETE CASCADE
);
CREATE TABLE issues (
	issue_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	description TEXT NOT NULL, 
	status VARCHAR(50) NOT NULL, 
	severity VARCHAR(50), 
	root_causes TEXT, 
	source_run_id VARCHAR(32), 
	categories TEXT, 
	created_timestamp BIGINT NOT NULL, 
	last_updated_timestamp BIGINT NOT NULL, 
	created_by VARCHAR(255), last_seen_timestamp BIGINT, last_updated_by VARCHAR(255), metadata TEXT, 
	CONSTRAINT issues_pk PRIMARY KEY (issue_id), 
	CONSTRAINT fk_issues_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT fk_issues_source_run_id FOREIGN KEY(source_run_id) REFERENCES runs (run_uuid) ON DELETE SET NULL
);
CREATE TABLE job_locks (
	lock_key VARCHAR(255) NOT NULL, 
	job_id VARCHAR(36) NOT NULL, 
	acquired_at BIGINT NOT NULL, 
	CONSTRAINT job_locks_pk PRIMARY KEY (lock_key), 
	CONSTRAINT fk_job_locks_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
CREATE TABLE "jobs" (
	id VARCHAR(36) NOT NULL, 
	creation_time BIGINT NOT NULL, 
	job_name VARCHAR(500) NOT NULL, 
	params TEXT NOT NULL, 
	timeout FLOAT, 
	status INTEGER NOT NULL, 
	result TEXT, 
	retry_count INTEGER NOT NULL, 
	last_update_time BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, status_details JSON, creator VARCHAR(255), executor_backend VARCHAR(255), lease_expires_at BIGINT, status_message TEXT, progress JSON, progress_updated_at BIGINT, token_hash VARCHAR(64), scoped_permissions JSON, next_attempt_at BIGINT, 
	CONSTRAINT jobs_pk PRIMARY KEY (id)
);
CREATE TABLE label_schemas (
	schema_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	type VARCHAR(16) NOT NULL, 
	instruction TEXT, 
	enable_comment BOOLEAN DEFAULT '0' NOT NULL, 
	input_type VARCHAR(32) NOT NULL, 
	input_config TEXT NOT NULL, 
	created_by VARCHAR(255), 
	created_time BIGINT NOT NULL, 
	last_update_time BIGINT NOT NULL, 
	is_default BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT label_schemas_pk PRIMARY KEY (schema_id), 
	CONSTRAINT fk_label_schemas_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT uq_label_schemas_exp_name UNIQUE (experiment_id, name)
);
CREATE TABLE "latest_metrics" (
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT NOT NULL, 
	timestamp BIGINT, 
	step BIGINT NOT NULL, 
	is_nan BOOLEAN NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT latest_metric_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid), 
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "latest_metrics" VALUES('model/build_seconds',3.31086149999464396387e-02,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/warmup_seconds',1.00164514999960374552e-01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/warmup_iterations',3.0,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/first_step_seconds',3.43855060000350931659e-02,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/peak_memory_mb',471.420928,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/images_per_s',5.8554378184846989086e+01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_low',5.66359559384493707048e+01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_high',6.05377828943193492267e+01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/seconds',2.04937706999771762639e-01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/images',12.0,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/iterations',6.0,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/batch_size',2.0,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/step_ms',3.41562844999619628092e+01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/wall_seconds',2.04954609000196796841e-01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_image',9.64985e-05,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_s',5.65040966327045712097e-03,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/loss',6.91549380620320675028e-01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/input_wait_seconds',5.85792100082471733912e-03,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/compute_seconds',1.990797859989470453e-01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/input_wait_share',2.85839101382706559095e-02,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/first_batch_seconds',2.44660200041835196316e-03,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/compute_images_per_s',6.0667796523434617483e+01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/loader_images_per_s',2.46234813223747141816e+03,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/input_bound',0.0,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/warmup_seconds',9.47316269994189497083e-02,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/warmup_iterations',3.0,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/first_step_seconds',3.1676569999945058953e-02,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/peak_memory_mb',474.963968,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/images_per_s',6.27223012293573205493e+01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_low',6.19639508505763885164e+01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_high',6.34899327351339124456e+01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/seconds',1.91319511000074271578e-01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/images',12.0,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/iterations',6.0,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/batch_size',2.0,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/step_ms',3.18865851666790476324e+01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/wall_seconds',1.91340810999463428743e-01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_image',4.4704e-05,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_s',2.80393775415718965807e-03,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/top1',0.5,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/top5',1.0,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/input_wait_seconds',3.46907899893267313018e-03,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/compute_seconds',1.87850432001141598448e-01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/input_wait_share',1.81323848299577046472e-02,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/first_batch_seconds',1.97330199989664833992e-03,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/compute_images_per_s',6.42401860040247782998e+01,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/loader_images_per_s',2.60237019554473272353e+03,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/input_bound',0.0,1798279994173,0,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/iteration_ms',3.29596999999921536073e+01,1798279994173,5,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('train/iteration_wait_ms',2.34080000154790468513e-01,1798279994173,5,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/iteration_ms',3.15650180000375257804e+01,1798279994173,5,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('test/iteration_wait_ms',2.07126000532298348844e-01,1798279994173,5,0,'c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "latest_metrics" VALUES('model/build_seconds',3.30645220001315465196e-02,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/warmup_seconds',1.00781456999357033055e-01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/warmup_iterations',3.0,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/first_step_seconds',3.46964219997971667908e-02,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/peak_memory_mb',462.118912,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/images_per_s',6.0933514543426220201e+01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_low',6.05954174942517269624e+01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_high',6.12734980325228590931e+01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/seconds',0.196935957000278,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/images',12.0,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/iterations',6.0,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/batch_size',2.0,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/step_ms',3.28226595000463348137e+01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/wall_seconds',1.96950524000385485123e-01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_image',9.64985e-05,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_s',5.87999275316881519354e-03,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/loss',0.670584519704183,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/warmup_seconds',0.0934103330000653,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/warmup_iterations',3.0,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/first_step_seconds',3.10303289998046238906e-02,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/peak_memory_mb',466.80064,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/images_per_s',6.42081608027658887758e+01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_low',6.4035150448367090803e+01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_high',6.43816385970398101772e+01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/seconds',1.86892130999694927595e-01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/images',12.0,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/iterations',6.0,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/batch_size',2.0,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/step_ms',3.11486884999491557839e+01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/wall_seconds',1.8691150999984529335e-01,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_image',4.4704e-05,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_s',2.87036162052684614559e-03,1798280002474,0,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('train/iteration_ms',3.26735710004868451505e+01,1798280002474,5,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('test/iteration_ms',3.10929889992621610872e+01,1798280002474,5,0,'59e10e56f32848acb0f92607003411f6');
INSERT INTO "latest_metrics" VALUES('model/build_seconds',3.33502209996368037536e-02,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/warmup_seconds',1.31028729000718158204e-01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/warmup_iterations',3.0,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/first_step_seconds',4.15664580004886374808e-02,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/peak_memory_mb',470.102016,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/images_per_s',5.1755308681066814814e+01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_low',4.95284554449669869305e+01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_high',5.40822836611333670467e+01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/seconds',2.31860273000165761914e-01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/images',12.0,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/iterations',6.0,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/batch_size',2.0,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/step_ms',3.86433788333609626883e+01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/wall_seconds',2.33781122000436880625e-01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_image',9.6499e-05,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_s',4.99433553241426624047e-03,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/loss',5.32720327377319335937e-01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/world_size',2.0,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/scaling_efficiency',8.71307613542082304292e-01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/scaling_efficiency_low',8.54838031485030569456e-01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/scaling_efficiency_high',8.8809450381793519913e-01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/rank_spread',1.75864145836804874889e-02,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/single_images_per_s',3.05594220015360953359e+01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/communication_ms',3.30365125000753323547e+00,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/communication_share',8.85727798736183208339e-02,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/warmup_seconds',9.38264180003898218274e-02,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/warmup_iterations',3.0,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/first_step_seconds',3.10032879997379495762e-02,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/peak_memory_mb',474.988544,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/images_per_s',6.50637810213065534989e+01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_low',64.7969056259661,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_high',6.53317555814288795099e+01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/seconds',1.84434409000459709204e-01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/images',12.0,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/iterations',6.0,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/batch_size',2.0,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/step_ms',3.07390681667432836827e+01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/wall_seconds',1.84448553000038373284e-01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_image',4.4704e-05,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_s',2.90861126677648780189e-03,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/world_size',2.0,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/scaling_efficiency',9.99690100259481573274e-01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/scaling_efficiency_low',9.96386575410704633526e-01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/scaling_efficiency_high',1.00300457796199604665e+00,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/rank_spread',1.19384119142640354738e-03,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/single_images_per_s',3.24370307758276652529e+01,1798280008622,0,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('train/iteration_ms',3.79395909994855173863e+01,1798280008622,5,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('test/iteration_ms',3.06085480006004218012e+01,1798280008622,5,0,'541204fcf8894169ba36f45f093554c8');
INSERT INTO "latest_metrics" VALUES('sweep/jobs',2.0,1798280008622,0,0,'f295e7f3d4fe437491a562047576a2ef');
INSERT INTO "latest_metrics" VALUES('sweep/ok',2.0,1798280008622,0,0,'f295e7f3d4fe437491a562047576a2ef');
INSERT INTO "latest_metrics" VALUES('sweep/skipped',0.0,1798280008622,0,0,'f295e7f3d4fe437491a562047576a2ef');
INSERT INTO "latest_metrics" VALUES('ab/pairs',3.0,1798280017200,0,0,'0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "latest_metrics" VALUES('ab/ratio',2.37225788297583811692e-01,1798280017200,0,0,'0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "latest_metrics" VALUES('ab/ratio_low',2.20464159472993387334e-01,1798280017200,0,0,'0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "latest_metrics" VALUES('ab/ratio_high',2.55261783901450045597e-01,1798280017200,0,0,'0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "latest_metrics" VALUES('ab/train/images_per_s/ratio',2.37225788297583811692e-01,1798280017200,0,0,'0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "latest_metrics" VALUES('ab/train/images_per_s/ratio_low',2.20464159472993387334e-01,1798280017200,0,0,'0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "latest_metrics" VALUES('ab/train/images_per_s/ratio_high',2.55261783901450045597e-01,1798280017200,0,0,'0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "latest_metrics" VALUES('tune/speedup',1.0,1798280025439,0,0,'4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "latest_metrics" VALUES('tune/step_ms',3.11189029998786281794e+01,1798280025439,0,0,'4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "latest_metrics" VALUES('tune/peak_memory_mb',452.030464,1798280025439,0,0,'4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "latest_metrics" VALUES('tune/output_error',0.0,1798280025439,0,0,'4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "latest_metrics" VALUES('tune/batch_size',2.0,1798280025439,0,0,'4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "latest_metrics" VALUES('tune/images_per_s',6.42696177306700207072e+01,1798280025439,0,0,'4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "latest_metrics" VALUES('tune/speedup',5.15889974905378423386e+00,1798280025990,0,0,'d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "latest_metrics" VALUES('tune/step_ms',6.03096266650027246214e+00,1798280025990,0,0,'d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "latest_metrics" VALUES('tune/peak_memory_mb',453.210112,1798280025990,0,0,'d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "latest_metrics" VALUES('tune/output_error',7.17984504636610806329e-08,1798280025990,0,0,'d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "latest_metrics" VALUES('tune/batch_size',2.0,1798280025990,0,0,'d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "latest_metrics" VALUES('tune/images_per_s',3.31622016350598073589e+02,1798280025990,0,0,'d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "latest_metrics" VALUES('ab/pairs',6.0,1798280042742,0,0,'42689d13db654d14af6c797c5c756cdf');
INSERT INTO "latest_metrics" VALUES('ab/ratio',1.94162745296744210232e-01,1798280042742,0,0,'42689d13db654d14af6c797c5c756cdf');
INSERT INTO "latest_metrics" VALUES('ab/ratio_low',1.92188271005266281266e-01,1798280042742,0,0,'42689d13db654d14af6c797c5c756cdf');
INSERT INTO "latest_metrics" VALUES('ab/ratio_high',1.96157504638435231658e-01,1798280042742,0,0,'42689d13db654d14af6c797c5c756cdf');
INSERT INTO "latest_metrics" VALUES('ab/test/images_per_s/ratio',1.94162745296744210232e-01,1798280042742,0,0,'42689d13db654d14af6c797c5c756cdf');
INSERT INTO "latest_metrics" VALUES('ab/test/images_per_s/ratio_low',1.92188271005266281266e-01,1798280042742,0,0,'42689d13db654d14af6c797c5c756cdf');
INSERT INTO "latest_metrics" VALUES('ab/test/images_per_s/ratio_high',1.96157504638435231658e-01,1798280042742,0,0,'42689d13db654d14af6c797c5c756cdf');
INSERT INTO "latest_metrics" VALUES('tune/confirmed_speedup',5.15031860757671466899e+00,1798280043003,0,0,'53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "latest_metrics" VALUES('tune/confirmed_speedup_low',5.09794413343112751135e+00,1798280043003,0,0,'53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "latest_metrics" VALUES('tune/confirmed_speedup_high',5.20323115853723638934e+00,1798280043003,0,0,'53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "latest_metrics" VALUES('tune/trials',2.0,1798280043003,0,0,'53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "latest_metrics" VALUES('tune/seconds',2.43647525679998580008e+01,1798280043003,0,0,'53f98f05a4f241538514a0451c9f9f0e');
CREATE TABLE logged_model_metrics (
	model_id VARCHAR(36) NOT NULL, 
	metric_name VARCHAR(500) NOT NULL, 
	metric_timestamp_ms BIGINT NOT NULL, 
	metric_step BIGINT NOT NULL, 
	metric_value FLOAT, 
	experiment_id INTEGER NOT NULL, 
	run_id VARCHAR(32) NOT NULL, 
	dataset_uuid VARCHAR(36), 
	dataset_name VARCHAR(500), 
	dataset_digest VARCHAR(36), 
	CONSTRAINT logged_model_metrics_pk PRIMARY KEY (model_id, metric_name, metric_timestamp_ms, metric_step, run_id), 
	CONSTRAINT fk_logged_model_metrics_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_metrics_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE, 
	CONSTRAINT fk_logged_model_metrics_run_id FOREIGN KEY(run_id) REFERENCES runs (run_uuid) ON DELETE CASCADE
);
CREATE TABLE logged_model_params (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	param_key VARCHAR(255) NOT NULL, 
	param_value TEXT NOT NULL, 
	CONSTRAINT logged_model_params_pk PRIMARY KEY (model_id, param_key), 
	CONSTRAINT fk_logged_model_params_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_params_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE
);
CREATE TABLE logged_model_tags (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	tag_key VARCHAR(255) NOT NULL, 
	tag_value TEXT NOT NULL, 
	CONSTRAINT logged_model_tags_pk PRIMARY KEY (model_id, tag_key), 
	CONSTRAINT fk_logged_model_tags_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_tags_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE
);
CREATE TABLE logged_models (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(500) NOT NULL, 
	artifact_location VARCHAR(1000) NOT NULL, 
	creation_timestamp_ms BIGINT NOT NULL, 
	last_updated_timestamp_ms BIGINT NOT NULL, 
	status INTEGER NOT NULL, 
	lifecycle_stage VARCHAR(32), 
	model_type VARCHAR(500), 
	source_run_id VARCHAR(32), 
	status_message VARCHAR(1000), 
	CONSTRAINT logged_models_pk PRIMARY KEY (model_id), 
	CONSTRAINT logged_models_lifecycle_stage_check CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT fk_logged_models_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE mcp_access_endpoints (
	id VARCHAR(36) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	server_name VARCHAR(256) NOT NULL, 
	server_version VARCHAR(128), 
	server_alias VARCHAR(256), 
	url VARCHAR(2048) NOT NULL, 
	transport_type VARCHAR(32) DEFAULT 'streamable-http' NOT NULL, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_access_endpoints_pk PRIMARY KEY (id), 
	CONSTRAINT mcp_access_endpoints_server_fkey FOREIGN KEY(workspace, server_name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_aliases (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	alias VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	CONSTRAINT mcp_server_aliases_pk PRIMARY KEY (workspace, name, alias), 
	CONSTRAINT mcp_server_aliases_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT mcp_server_tags_pk PRIMARY KEY (workspace, name, "key"), 
	CONSTRAINT mcp_server_tags_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_version_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT mcp_server_version_tags_pk PRIMARY KEY (workspace, name, version, "key"), 
	CONSTRAINT mcp_server_version_tags_version_fkey FOREIGN KEY(workspace, name, version) REFERENCES mcp_server_versions (workspace, name, version) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_versions (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	version_major INTEGER NOT NULL, 
	version_minor INTEGER NOT NULL, 
	version_patch INTEGER NOT NULL, 
	version_prerelease_sort_key VARCHAR(512) NOT NULL, 
	server_json JSON NOT NULL, 
	status VARCHAR(20) DEFAULT 'draft' NOT NULL, 
	tools JSON, 
	source VARCHAR(512), 
	connect_options JSON, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_server_versions_pk PRIMARY KEY (workspace, name, version), 
	CONSTRAINT mcp_server_versions_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_servers (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	display_name VARCHAR(256), 
	description TEXT, 
	icons JSON, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_servers_pk PRIMARY KEY (workspace, name)
);
CREATE TABLE "metrics" (
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT NOT NULL, 
	timestamp BIGINT NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	step BIGINT DEFAULT '0' NOT NULL, 
	is_nan BOOLEAN DEFAULT '0' NOT NULL, 
	CONSTRAINT metric_pk PRIMARY KEY ("key", timestamp, step, run_uuid, value, is_nan), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid), 
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "metrics" VALUES('model/build_seconds',3.31086149999464396387e-02,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/warmup_seconds',1.00164514999960374552e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/warmup_iterations',3.0,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/first_step_seconds',3.43855060000350931659e-02,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/peak_memory_mb',471.420928,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s',5.8554378184846989086e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_low',5.66359559384493707048e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_high',6.05377828943193492267e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/seconds',2.04937706999771762639e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/images',12.0,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/iterations',6.0,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/batch_size',2.0,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/step_ms',3.41562844999619628092e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/wall_seconds',2.04954609000196796841e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_image',9.64985e-05,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_s',5.65040966327045712097e-03,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/loss',6.91549380620320675028e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/input_wait_seconds',5.85792100082471733912e-03,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/compute_seconds',1.990797859989470453e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/input_wait_share',2.85839101382706559095e-02,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/first_batch_seconds',2.44660200041835196316e-03,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/compute_images_per_s',6.0667796523434617483e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/loader_images_per_s',2.46234813223747141816e+03,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/input_bound',0.0,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/warmup_seconds',9.47316269994189497083e-02,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/warmup_iterations',3.0,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/first_step_seconds',3.1676569999945058953e-02,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/peak_memory_mb',474.963968,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s',6.27223012293573205493e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_low',6.19639508505763885164e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_high',6.34899327351339124456e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/seconds',1.91319511000074271578e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/images',12.0,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/iterations',6.0,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/batch_size',2.0,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/step_ms',3.18865851666790476324e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/wall_seconds',1.91340810999463428743e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_image',4.4704e-05,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_s',2.80393775415718965807e-03,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/top1',0.5,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/top5',1.0,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/input_wait_seconds',3.46907899893267313018e-03,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/compute_seconds',1.87850432001141598448e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/input_wait_share',1.81323848299577046472e-02,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/first_batch_seconds',1.97330199989664833992e-03,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/compute_images_per_s',6.42401860040247782998e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/loader_images_per_s',2.60237019554473272353e+03,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/input_bound',0.0,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.61764190001849783584e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.4368759999779285863e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',1,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.43863469997813808731e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',2,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.3649602000878076069e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',3,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.33968789991558878682e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',4,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.29596999999921536073e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',5,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',2.44660200041835196316e+00,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',1.24977399991621496155e+00,1798279994173,'c26080fccd8a4239931003ddde8f56f3',1,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',1.13390000024082837626e+00,1798279994173,'c26080fccd8a4239931003ddde8f56f3',2,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',0.398961000428244,1798279994173,'c26080fccd8a4239931003ddde8f56f3',3,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',3.94603999666287563741e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',4,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',2.34080000154790468513e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',5,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.3010173000548093114e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.16646219998801825568e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',1,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.16764689996489323675e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',2,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.17707740005062078125e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',3,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.16324549994533299468e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',4,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.15650180000375257804e+01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',5,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',1.97330199989664833992e+00,1798279994173,'c26080fccd8a4239931003ddde8f56f3',0,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',2.77864999588928185403e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',1,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',3.60784999429597519338e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',2,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',3.37305999892123509198e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',3,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',3.12694999593077227473e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',4,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',2.07126000532298348844e-01,1798279994173,'c26080fccd8a4239931003ddde8f56f3',5,0);
INSERT INTO "metrics" VALUES('model/build_seconds',3.30645220001315465196e-02,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/warmup_seconds',1.00781456999357033055e-01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/warmup_iterations',3.0,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/first_step_seconds',3.46964219997971667908e-02,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/peak_memory_mb',462.118912,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s',6.0933514543426220201e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_low',6.05954174942517269624e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_high',6.12734980325228590931e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/seconds',0.196935957000278,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/images',12.0,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/iterations',6.0,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/batch_size',2.0,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/step_ms',3.28226595000463348137e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/wall_seconds',1.96950524000385485123e-01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_image',9.64985e-05,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_s',5.87999275316881519354e-03,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/loss',0.670584519704183,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/warmup_seconds',0.0934103330000653,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/warmup_iterations',3.0,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/first_step_seconds',3.10303289998046238906e-02,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/peak_memory_mb',466.80064,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s',6.42081608027658887758e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_low',6.4035150448367090803e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_high',6.43816385970398101772e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/seconds',1.86892130999694927595e-01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/images',12.0,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/iterations',6.0,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/batch_size',2.0,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/step_ms',3.11486884999491557839e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/wall_seconds',1.8691150999984529335e-01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_image',4.4704e-05,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_s',2.87036162052684614559e-03,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.27843920003942912444e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.2659162999152613338e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',1,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.29952730007789796218e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',2,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.2839008999872021377e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',3,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.29845489995932439342e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',4,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.26735710004868451505e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',5,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.11686920003921841271e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',0,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.11703099996520904824e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',1,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.10598799997023888863e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',2,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.11710380001386511139e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',3,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.12292220005474518984e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',4,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.10929889992621610872e+01,1798280002474,'59e10e56f32848acb0f92607003411f6',5,0);
INSERT INTO "metrics" VALUES('model/build_seconds',3.33502209996368037536e-02,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/warmup_seconds',1.31028729000718158204e-01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/warmup_iterations',3.0,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/first_step_seconds',4.15664580004886374808e-02,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/peak_memory_mb',470.102016,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s',5.1755308681066814814e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_low',4.95284554449669869305e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_high',5.40822836611333670467e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/seconds',2.31860273000165761914e-01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/images',12.0,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/iterations',6.0,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/batch_size',2.0,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/step_ms',3.86433788333609626883e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/wall_seconds',2.33781122000436880625e-01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_image',9.6499e-05,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_s',4.99433553241426624047e-03,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/loss',5.32720327377319335937e-01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/world_size',2.0,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/scaling_efficiency',8.71307613542082304292e-01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/scaling_efficiency_low',8.54838031485030569456e-01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/scaling_efficiency_high',8.8809450381793519913e-01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/rank_spread',1.75864145836804874889e-02,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/single_images_per_s',3.05594220015360953359e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/communication_ms',3.30365125000753323547e+00,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/communication_share',8.85727798736183208339e-02,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/warmup_seconds',9.38264180003898218274e-02,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/warmup_iterations',3.0,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/first_step_seconds',3.10032879997379495762e-02,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/peak_memory_mb',474.988544,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s',6.50637810213065534989e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_low',64.7969056259661,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_high',6.53317555814288795099e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/seconds',1.84434409000459709204e-01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/images',12.0,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/iterations',6.0,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/batch_size',2.0,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/step_ms',3.07390681667432836827e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/wall_seconds',1.84448553000038373284e-01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_image',4.4704e-05,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_s',2.90861126677648780189e-03,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/world_size',2.0,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/scaling_efficiency',9.99690100259481573274e-01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/scaling_efficiency_low',9.96386575410704633526e-01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/scaling_efficiency_high',1.00300457796199604665e+00,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/rank_spread',1.19384119142640354738e-03,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/single_images_per_s',3.24370307758276652529e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',38.7672710003244,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.8016956000319623854e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',1,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.79990219998944667167e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',2,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',4.11243259995899279601e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',3,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.80131070005518267862e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',4,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.79395909994855173863e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',5,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.0839249000564450398e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',0,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.08607619999747839756e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',1,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.07942879999245633371e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',2,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.06473059999916586093e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',3,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.06842559994038310833e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',4,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.06085480006004218012e+01,1798280008622,'541204fcf8894169ba36f45f093554c8',5,0);
INSERT INTO "metrics" VALUES('sweep/jobs',2.0,1798280008622,'f295e7f3d4fe437491a562047576a2ef',0,0);
INSERT INTO "metrics" VALUES('sweep/ok',2.0,1798280008622,'f295e7f3d4fe437491a562047576a2ef',0,0);
INSERT INTO "metrics" VALUES('sweep/skipped',0.0,1798280008622,'f295e7f3d4fe437491a562047576a2ef',0,0);
INSERT INTO "metrics" VALUES('ab/pairs',3.0,1798280017200,'0876dc3f321e43e0b441adcf23b96693',0,0);
INSERT INTO "metrics" VALUES('ab/ratio',2.37225788297583811692e-01,1798280017200,'0876dc3f321e43e0b441adcf23b96693',0,0);
INSERT INTO "metrics" VALUES('ab/ratio_low',2.20464159472993387334e-01,1798280017200,'0876dc3f321e43e0b441adcf23b96693',0,0);
INSERT INTO "metrics" VALUES('ab/ratio_high',2.55261783901450045597e-01,1798280017200,'0876dc3f321e43e0b441adcf23b96693',0,0);
INSERT INTO "metrics" VALUES('ab/train/images_per_s/ratio',2.37225788297583811692e-01,1798280017200,'0876dc3f321e43e0b441adcf23b96693',0,0);
INSERT INTO "metrics" VALUES('ab/train/images_per_s/ratio_low',2.20464159472993387334e-01,1798280017200,'0876dc3f321e43e0b441adcf23b96693',0,0);
INSERT INTO "metrics" VALUES('ab/train/images_per_s/ratio_high',2.55261783901450045597e-01,1798280017200,'0876dc3f321e43e0b441adcf23b96693',0,0);
INSERT INTO "metrics" VALUES('tune/speedup',1.0,1798280025439,'4c603b313b4944f1b020cbaade0ebf2b',0,0);
INSERT INTO "metrics" VALUES('tune/step_ms',3.11189029998786281794e+01,1798280025439,'4c603b313b4944f1b020cbaade0ebf2b',0,0);
INSERT INTO "metrics" VALUES('tune/peak_memory_mb',452.030464,1798280025439,'4c603b313b4944f1b020cbaade0ebf2b',0,0);
INSERT INTO "metrics" VALUES('tune/output_error',0.0,1798280025439,'4c603b313b4944f1b020cbaade0ebf2b',0,0);
INSERT INTO "metrics" VALUES('tune/batch_size',2.0,1798280025439,'4c603b313b4944f1b020cbaade0ebf2b',0,0);
INSERT INTO "metrics" VALUES('tune/images_per_s',6.42696177306700207072e+01,1798280025439,'4c603b313b4944f1b020cbaade0ebf2b',0,0);
INSERT INTO "metrics" VALUES('tune/speedup',5.15889974905378423386e+00,1798280025990,'d1ecfa1eab5a4a8492a5e9189f21d293',0,0);
INSERT INTO "metrics" VALUES('tune/step_ms',6.03096266650027246214e+00,1798280025990,'d1ecfa1eab5a4a8492a5e9189f21d293',0,0);
INSERT INTO "metrics" VALUES('tune/peak_memory_mb',453.210112,1798280025990,'d1ecfa1eab5a4a8492a5e9189f21d293',0,0);
INSERT INTO "metrics" VALUES('tune/output_error',7.17984504636610806329e-08,1798280025990,'d1ecfa1eab5a4a8492a5e9189f21d293',0,0);
INSERT INTO "metrics" VALUES('tune/batch_size',2.0,1798280025990,'d1ecfa1eab5a4a8492a5e9189f21d293',0,0);
INSERT INTO "metrics" VALUES('tune/images_per_s',3.31622016350598073589e+02,1798280025990,'d1ecfa1eab5a4a8492a5e9189f21d293',0,0);
INSERT INTO "metrics" VALUES('ab/pairs',6.0,1798280042742,'42689d13db654d14af6c797c5c756cdf',0,0);
INSERT INTO "metrics" VALUES('ab/ratio',1.94162745296744210232e-01,1798280042742,'42689d13db654d14af6c797c5c756cdf',0,0);
INSERT INTO "metrics" VALUES('ab/ratio_low',1.92188271005266281266e-01,1798280042742,'42689d13db654d14af6c797c5c756cdf',0,0);
INSERT INTO "metrics" VALUES('ab/ratio_high',1.96157504638435231658e-01,1798280042742,'42689d13db654d14af6c797c5c756cdf',0,0);
INSERT INTO "metrics" VALUES('ab/test/images_per_s/ratio',1.94162745296744210232e-01,1798280042742,'42689d13db654d14af6c797c5c756cdf',0,0);
INSERT INTO "metrics" VALUES('ab/test/images_per_s/ratio_low',1.92188271005266281266e-01,1798280042742,'42689d13db654d14af6c797c5c756cdf',0,0);
INSERT INTO "metrics" VALUES('ab/test/images_per_s/ratio_high',1.96157504638435231658e-01,1798280042742,'42689d13db654d14af6c797c5c756cdf',0,0);
INSERT INTO "metrics" VALUES('tune/confirmed_speedup',5.15031860757671466899e+00,1798280043003,'53f98f05a4f241538514a0451c9f9f0e',0,0);
INSERT INTO "metrics" VALUES('tune/confirmed_speedup_low',5.09794413343112751135e+00,1798280043003,'53f98f05a4f241538514a0451c9f9f0e',0,0);
INSERT INTO "metrics" VALUES('tune/confirmed_speedup_high',5.20323115853723638934e+00,1798280043003,'53f98f05a4f241538514a0451c9f9f0e',0,0);
INSERT INTO "metrics" VALUES('tune/trials',2.0,1798280043003,'53f98f05a4f241538514a0451c9f9f0e',0,0);
INSERT INTO "metrics" VALUES('tune/seconds',2.43647525679998580008e+01,1798280043003,'53f98f05a4f241538514a0451c9f9f0e',0,0);
CREATE TABLE "model_definitions" (
	model_definition_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	secret_id VARCHAR(36), 
	provider VARCHAR(64) NOT NULL, 
	model_name VARCHAR(256) NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_definitions_pk PRIMARY KEY (model_definition_id), 
	CONSTRAINT fk_model_definitions_secret_id FOREIGN KEY(secret_id) REFERENCES secrets (secret_id) ON DELETE SET NULL, 
	CONSTRAINT uq_model_definitions_workspace_name UNIQUE (workspace, name)
);
CREATE TABLE "model_version_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	name VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_version_tag_pk PRIMARY KEY (workspace, "key", name, version), 
	CONSTRAINT fk_model_version_tags_model_versions FOREIGN KEY(workspace, name, version) REFERENCES model_versions (workspace, name, version) ON UPDATE CASCADE
);
CREATE TABLE "model_versions" (
	name VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	creation_time BIGINT, 
	last_updated_time BIGINT, 
	description VARCHAR(5000), 
	user_id VARCHAR(256), 
	current_stage VARCHAR(20), 
	source VARCHAR(500), 
	run_id VARCHAR(32), 
	status VARCHAR(20), 
	status_message VARCHAR(500), 
	run_link VARCHAR(500), 
	storage_location VARCHAR(500), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_version_pk PRIMARY KEY (workspace, name, version), 
	CONSTRAINT fk_model_versions_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON UPDATE CASCADE
);
CREATE TABLE online_scoring_configs (
	online_scoring_config_id VARCHAR(36) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	sample_rate FLOAT NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	filter_string TEXT, 
	CONSTRAINT online_scoring_config_pk PRIMARY KEY (online_scoring_config_id), 
	CONSTRAINT fk_online_scoring_configs_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE, 
	CONSTRAINT fk_online_scoring_configs_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id)
);
CREATE TABLE "params" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000) NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT param_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.weights','null','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.kind','custom','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.name','null','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.target','mine.Net','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.crop_share','0.875','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('dataset.loader','fast','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('dataset.workers','auto','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('dataset.prefetch','2','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('dataset.kind','lmdb','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('dataset.path','/samples/lmdb','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('dataset.split','auto','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('dataset.mean_file','null','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('dataset.mean_values','null','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('benchmark.kind','standard','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('benchmark.iterations','6','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('benchmark.images','12','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('gpu','cpu','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('batch_size','2','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('precision','fp32','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('cudnn.enabled','true','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('cudnn.benchmark','true','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('cudnn.deterministic','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('channels_last','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('compile','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('cuda_graphs','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('fused_optimizer','auto','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('flush_denormals','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('threads','1','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('seed','0','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('budget_s','30.0','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('warmup.iterations','3','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('warmup.seconds','0.0','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('repeats','1','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('timeout_s','3600.0','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('roofline.refresh','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('tracking.uri','null','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('tracking.experiment','runner','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('world_size','auto','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('fold_batch_norm','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('freeze','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('resume','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('fail_fast','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('gpu_pool','null','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.weights','null','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.kind','custom','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.name','null','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.target','mine.Net','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.crop_share','0.875','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('dataset.kind','synthetic','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('benchmark.kind','standard','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('benchmark.iterations','6','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('benchmark.images','12','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('gpu','cpu','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('batch_size','2','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('precision','fp32','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('cudnn.enabled','true','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('cudnn.benchmark','true','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('cudnn.deterministic','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('channels_last','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('compile','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('cuda_graphs','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('fused_optimizer','auto','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('flush_denormals','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('threads','1','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('seed','0','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('budget_s','2.0','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('warmup.iterations','3','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('warmup.seconds','0.0','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('repeats','1','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('timeout_s','3600.0','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('roofline.refresh','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('tracking.uri','null','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('tracking.experiment','runner','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('world_size','1','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('fold_batch_norm','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('freeze','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('resume','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('fail_fast','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('gpu_pool','null','59e10e56f32848acb0f92607003411f6');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.weights','null','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.kind','custom','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.name','null','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.target','mine.Net','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('model.crop_share','0.875','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('dataset.kind','synthetic','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('benchmark.kind','standard','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('benchmark.iterations','6','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('benchmark.images','12','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('gpu','cpu','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('batch_size','2','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('precision','fp32','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('cudnn.enabled','true','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('cudnn.benchmark','true','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('cudnn.deterministic','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('channels_last','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('compile','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('cuda_graphs','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('fused_optimizer','auto','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('flush_denormals','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('threads','1','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('seed','0','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('budget_s','2.0','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('warmup.iterations','3','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('warmup.seconds','0.0','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('repeats','1','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('timeout_s','3600.0','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('roofline.refresh','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('tracking.uri','null','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('tracking.experiment','runner','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('world_size','2','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('fold_batch_norm','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('freeze','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('resume','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('fail_fast','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('gpu_pool','null','541204fcf8894169ba36f45f093554c8');
INSERT INTO "params" VALUES('ab.budget_s','1.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('ab.width','0.01','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('tracking.uri','null','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('tracking.experiment','runner','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.builder','runner.models.custom.build','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.weights','null','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.input_size','[3, 16, 16]','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.protocol.batch_size','256','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.protocol.test_batch_size','256','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.protocol.cpu_batch_size','8','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.protocol.train_iterations','20','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.protocol.test_images','50000','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.optimizer.lr','0.01','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.optimizer.momentum','0.9','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.optimizer.weight_decay','0.0005','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.optimizer.caffe_biases','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.kind','custom','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.name','null','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.target','mine.Net','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.mean','[0.485, 0.456, 0.406]','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.std','[0.229, 0.224, 0.225]','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.model.crop_share','0.875','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.dataset.kind','synthetic','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.benchmark.kind','train','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.benchmark.iterations','20','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.gpu','cpu','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.batch_size','auto','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.precision','fp32','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.cudnn.enabled','true','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.cudnn.benchmark','true','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.cudnn.deterministic','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.channels_last','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.compile','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.cuda_graphs','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.fused_optimizer','auto','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.flush_denormals','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.threads','1','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.seed','0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.budget_s','30.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.warmup.iterations','3','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.warmup.seconds','0.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.warmup.limit_s','10.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.repeats','1','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.timeout_s','3600.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.roofline.cache','/samples/outputs/roofline','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.roofline.refresh','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.tracking.uri','null','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.tracking.experiment','runner','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.world_size','auto','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.fold_batch_norm','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.freeze','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.resume','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.fail_fast','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('a.gpu_pool','null','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.builder','runner.models.custom.build','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.weights','null','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.input_size','[3, 16, 16]','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.protocol.batch_size','256','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.protocol.test_batch_size','256','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.protocol.cpu_batch_size','8','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.protocol.train_iterations','20','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.protocol.test_images','50000','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.optimizer.lr','0.01','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.optimizer.momentum','0.9','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.optimizer.weight_decay','0.0005','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.optimizer.caffe_biases','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.kind','custom','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.name','null','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.target','mine.Net','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.mean','[0.485, 0.456, 0.406]','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.std','[0.229, 0.224, 0.225]','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.model.crop_share','0.875','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.dataset.kind','synthetic','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.benchmark.kind','train','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.benchmark.iterations','20','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.gpu','cpu','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.batch_size','auto','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.precision','fp32','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.cudnn.enabled','true','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.cudnn.benchmark','true','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.cudnn.deterministic','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.channels_last','true','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.compile','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.cuda_graphs','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.fused_optimizer','auto','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.flush_denormals','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.threads','1','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.seed','0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.budget_s','30.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.warmup.iterations','3','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.warmup.seconds','0.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.warmup.limit_s','10.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.repeats','1','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.timeout_s','3600.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.roofline.cache','/samples/outputs/roofline','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.roofline.refresh','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.tracking.uri','null','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.tracking.experiment','runner','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.world_size','auto','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.fold_batch_norm','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.freeze','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.resume','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.fail_fast','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('b.gpu_pool','null','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.weights','null','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.kind','custom','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.name','null','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.target','mine.Net','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.crop_share','0.875','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('dataset.kind','synthetic','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('benchmark.kind','test','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('benchmark.images','auto','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('gpu','cpu','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('batch_size','2','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('precision','fp32','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('cudnn.enabled','true','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('cudnn.benchmark','true','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('cudnn.deterministic','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('channels_last','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('compile','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('cuda_graphs','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('fused_optimizer','auto','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('flush_denormals','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('threads','1','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('seed','0','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('budget_s','30.0','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('warmup.iterations','3','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('warmup.seconds','0.0','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('repeats','1','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('timeout_s','3600.0','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('roofline.refresh','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('tracking.uri','null','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('tracking.experiment','runner','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('world_size','auto','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('fold_batch_norm','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('freeze','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('resume','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('fail_fast','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('gpu_pool','null','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.weights','null','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.kind','custom','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.name','null','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.target','mine.Net','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('model.crop_share','0.875','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('dataset.kind','synthetic','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('benchmark.kind','test','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('benchmark.images','auto','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('gpu','cpu','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('batch_size','2','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('precision','fp32','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('cudnn.enabled','true','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('cudnn.benchmark','true','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('cudnn.deterministic','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('channels_last','true','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('compile','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('cuda_graphs','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('fused_optimizer','auto','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('flush_denormals','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('threads','1','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('seed','0','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('budget_s','30.0','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('warmup.iterations','3','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('warmup.seconds','0.0','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('repeats','1','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('timeout_s','3600.0','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('roofline.refresh','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('tracking.uri','null','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('tracking.experiment','runner','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('world_size','auto','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('fold_batch_norm','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('freeze','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('resume','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('fail_fast','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('gpu_pool','null','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "params" VALUES('ab.budget_s','42.57135957199989','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('ab.width','0.03','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('tracking.uri','null','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('tracking.experiment','runner','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.builder','runner.models.custom.build','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.weights','null','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.input_size','[3, 16, 16]','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.protocol.batch_size','256','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.protocol.test_batch_size','256','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.protocol.cpu_batch_size','8','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.protocol.train_iterations','20','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.protocol.test_images','50000','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.optimizer.lr','0.01','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.optimizer.momentum','0.9','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.optimizer.weight_decay','0.0005','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.optimizer.caffe_biases','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.kind','custom','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.name','null','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.target','mine.Net','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.mean','[0.485, 0.456, 0.406]','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.std','[0.229, 0.224, 0.225]','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.model.crop_share','0.875','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.dataset.kind','synthetic','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.benchmark.kind','test','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.benchmark.images','auto','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.gpu','cpu','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.batch_size','2','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.precision','fp32','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.cudnn.enabled','true','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.cudnn.benchmark','true','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.cudnn.deterministic','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.channels_last','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.compile','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.cuda_graphs','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.fused_optimizer','auto','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.flush_denormals','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.threads','1','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.seed','0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.budget_s','30.0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.warmup.iterations','3','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.warmup.seconds','0.0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.warmup.limit_s','10.0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.repeats','1','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.timeout_s','3600.0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.roofline.cache','/samples/outputs/roofline','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.roofline.refresh','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.tracking.uri','null','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.tracking.experiment','runner','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.world_size','auto','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.fold_batch_norm','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.freeze','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.resume','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.fail_fast','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('a.gpu_pool','null','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.builder','runner.models.custom.build','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.weights','null','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.input_size','[3, 16, 16]','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.protocol.batch_size','256','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.protocol.test_batch_size','256','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.protocol.cpu_batch_size','8','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.protocol.train_iterations','20','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.protocol.test_images','50000','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.optimizer.lr','0.01','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.optimizer.momentum','0.9','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.optimizer.weight_decay','0.0005','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.optimizer.caffe_biases','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.kind','custom','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.name','null','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.target','mine.Net','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.mean','[0.485, 0.456, 0.406]','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.std','[0.229, 0.224, 0.225]','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.model.crop_share','0.875','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.dataset.kind','synthetic','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.benchmark.kind','test','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.benchmark.images','auto','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.gpu','cpu','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.batch_size','2','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.precision','fp32','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.cudnn.enabled','true','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.cudnn.benchmark','true','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.cudnn.deterministic','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.channels_last','true','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.compile','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.cuda_graphs','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.fused_optimizer','auto','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.flush_denormals','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.threads','1','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.seed','0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.budget_s','30.0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.warmup.iterations','3','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.warmup.seconds','0.0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.warmup.limit_s','10.0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.repeats','1','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.timeout_s','3600.0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.roofline.cache','/samples/outputs/roofline','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.roofline.refresh','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.tracking.uri','null','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.tracking.experiment','runner','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.world_size','auto','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.fold_batch_norm','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.freeze','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.resume','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.fail_fast','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('b.gpu_pool','null','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.weights','null','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.kind','custom','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.name','null','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.target','mine.Net','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('model.crop_share','0.875','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('dataset.kind','synthetic','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('benchmark.kind','test','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('benchmark.images','auto','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('gpu','cpu','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('batch_size','2','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('precision','fp32','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('cudnn.enabled','true','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('cudnn.benchmark','true','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('cudnn.deterministic','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('channels_last','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('compile','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('cuda_graphs','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('fused_optimizer','auto','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('flush_denormals','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('threads','1','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('seed','0','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('budget_s','30.0','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('warmup.iterations','3','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('warmup.seconds','0.0','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('repeats','1','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('timeout_s','3600.0','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('roofline.refresh','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('tracking.uri','null','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('tracking.experiment','runner','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('world_size','auto','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('fold_batch_norm','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('freeze','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('resume','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('fail_fast','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('gpu_pool','null','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('tune.budget_s','60.0','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('tune.tolerance','0.02','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('tune.latency_ms','null','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "params" VALUES('tune.memory_mb','null','53f98f05a4f241538514a0451c9f9f0e');
CREATE TABLE "registered_model_aliases" (
	alias VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_alias_pk PRIMARY KEY (workspace, name, alias), 
	CONSTRAINT fk_registered_model_aliases_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE "registered_model_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	name VARCHAR(256) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_tag_pk PRIMARY KEY (workspace, "key", name), 
	CONSTRAINT fk_registered_model_tags_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON UPDATE CASCADE
);
CREATE TABLE "registered_models" (
	name VARCHAR(256) NOT NULL, 
	creation_time BIGINT, 
	last_updated_time BIGINT, 
	description VARCHAR(5000), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_pk PRIMARY KEY (workspace, name)
);
CREATE TABLE review_queue_items (
	queue_id VARCHAR(36) NOT NULL, 
	item_type VARCHAR(16) NOT NULL, 
	item_id VARCHAR(50) NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	completed_by VARCHAR(250), 
	completed_time_ms BIGINT, 
	creation_time_ms BIGINT NOT NULL, 
	last_update_time_ms BIGINT NOT NULL, 
	CONSTRAINT review_queue_items_pk PRIMARY KEY (queue_id, item_id), 
	CONSTRAINT fk_review_queue_items_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queue_label_schemas (
	queue_id VARCHAR(36) NOT NULL, 
	schema_id VARCHAR(36) NOT NULL, 
	CONSTRAINT review_queue_label_schemas_pk PRIMARY KEY (queue_id, schema_id), 
	CONSTRAINT fk_review_queue_label_schemas_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queue_users (
	queue_id VARCHAR(36) NOT NULL, 
	user_id VARCHAR(250) NOT NULL, 
	CONSTRAINT review_queue_users_pk PRIMARY KEY (queue_id, user_id), 
	CONSTRAINT fk_review_queue_users_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queues (
	queue_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	queue_type VARCHAR(16) NOT NULL, 
	created_by VARCHAR(255), 
	creation_time_ms BIGINT NOT NULL, 
	last_update_time_ms BIGINT NOT NULL, 
	name_key VARCHAR(250) NOT NULL, 
	CONSTRAINT review_queues_pk PRIMARY KEY (queue_id), 
	CONSTRAINT fk_review_queues_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT uq_review_queues_experiment_name_key UNIQUE (experiment_id, name_key)
);
CREATE TABLE "runs" (
	run_uuid VARCHAR(32) NOT NULL, 
	name VARCHAR(250), 
	source_type VARCHAR(20), 
	source_name VARCHAR(500), 
	entry_point_name VARCHAR(50), 
	user_id VARCHAR(256), 
	status VARCHAR(9), 
	start_time BIGINT, 
	end_time BIGINT, 
	source_version VARCHAR(50), 
	lifecycle_stage VARCHAR(20), 
	artifact_uri VARCHAR(200), 
	experiment_id INTEGER, deleted_time BIGINT, 
	CONSTRAINT run_pk PRIMARY KEY (run_uuid), 
	CONSTRAINT runs_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT source_type CHECK (source_type IN ('NOTEBOOK', 'JOB', 'LOCAL', 'UNKNOWN', 'PROJECT')), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CHECK (status IN ('SCHEDULED', 'FAILED', 'FINISHED', 'RUNNING', 'KILLED'))
);
INSERT INTO "runs" VALUES('c26080fccd8a4239931003ddde8f56f3','mine.Net standard','UNKNOWN','','','unknown','FINISHED',1798279992334,1798279994173,'','active','file:///samples/outputs/mlflow-artifacts/c26080fccd8a4239931003ddde8f56f3/artifacts',1,NULL);
INSERT INTO "runs" VALUES('f295e7f3d4fe437491a562047576a2ef','mine.Net standard sweep over world_size','UNKNOWN','','','unknown','FINISHED',1798280001073,1798280008622,'','active','file:///samples/outputs/mlflow-artifacts/f295e7f3d4fe437491a562047576a2ef/artifacts',1,NULL);
INSERT INTO "runs" VALUES('59e10e56f32848acb0f92607003411f6','world_size=1','UNKNOWN','','','unknown','FINISHED',1798280001121,1798280002474,'','active','file:///samples/outputs/mlflow-artifacts/59e10e56f32848acb0f92607003411f6/artifacts',1,NULL);
INSERT INTO "runs" VALUES('541204fcf8894169ba36f45f093554c8','world_size=2','UNKNOWN','','','unknown','FINISHED',1798280002573,1798280008622,'','active','file:///samples/outputs/mlflow-artifacts/541204fcf8894169ba36f45f093554c8/artifacts',1,NULL);
INSERT INTO "runs" VALUES('0876dc3f321e43e0b441adcf23b96693','ab: channels_last=false | channels_last=true','UNKNOWN','','','unknown','FINISHED',1798280015635,1798280017200,'','active','file:///samples/outputs/mlflow-artifacts/0876dc3f321e43e0b441adcf23b96693/artifacts',1,NULL);
INSERT INTO "runs" VALUES('53f98f05a4f241538514a0451c9f9f0e','tune: mine.Net test','UNKNOWN','','','unknown','FINISHED',1798280025019,1798280043003,'','active','file:///samples/outputs/mlflow-artifacts/53f98f05a4f241538514a0451c9f9f0e/artifacts',1,NULL);
INSERT INTO "runs" VALUES('4c603b313b4944f1b020cbaade0ebf2b','the default','UNKNOWN','','','unknown','FINISHED',1798280025019,1798280025439,'','active','file:///samples/outputs/mlflow-artifacts/4c603b313b4944f1b020cbaade0ebf2b/artifacts',1,NULL);
INSERT INTO "runs" VALUES('d1ecfa1eab5a4a8492a5e9189f21d293','channels_last=true','UNKNOWN','','','unknown','FINISHED',1798280025567,1798280025990,'','active','file:///samples/outputs/mlflow-artifacts/d1ecfa1eab5a4a8492a5e9189f21d293/artifacts',1,NULL);
INSERT INTO "runs" VALUES('42689d13db654d14af6c797c5c756cdf','ab: the default | channels_last=true','UNKNOWN','','','unknown','FINISHED',1798280026067,1798280042742,'','active','file:///samples/outputs/mlflow-artifacts/42689d13db654d14af6c797c5c756cdf/artifacts',1,NULL);
CREATE TABLE scheduler_leases (
	lease_key VARCHAR(255) NOT NULL, 
	acquired_at BIGINT NOT NULL, 
	ttl_seconds INTEGER NOT NULL, 
	CONSTRAINT scheduler_leases_pk PRIMARY KEY (lease_key)
);
CREATE TABLE scorer_versions (
	scorer_id VARCHAR(36) NOT NULL, 
	scorer_version INTEGER NOT NULL, 
	serialized_scorer TEXT NOT NULL, 
	creation_time BIGINT, 
	CONSTRAINT scorer_version_pk PRIMARY KEY (scorer_id, scorer_version), 
	CONSTRAINT fk_scorer_versions_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE
);
CREATE TABLE scorers (
	experiment_id INTEGER NOT NULL, 
	scorer_name VARCHAR(256) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	CONSTRAINT scorer_pk PRIMARY KEY (scorer_id), 
	CONSTRAINT fk_scorers_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE "secrets" (
	secret_id VARCHAR(36) NOT NULL, 
	secret_name VARCHAR(255) NOT NULL, 
	encrypted_value BLOB NOT NULL, 
	wrapped_dek BLOB NOT NULL, 
	kek_version INTEGER NOT NULL, 
	masked_value VARCHAR(500) NOT NULL, 
	provider VARCHAR(64), 
	auth_config TEXT, 
	description TEXT, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT secrets_pk PRIMARY KEY (secret_id), 
	CONSTRAINT uq_secrets_workspace_secret_name UNIQUE (workspace, secret_name)
);
CREATE TABLE skill_aliases (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	alias VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	CONSTRAINT skill_aliases_pk PRIMARY KEY (workspace, organization, name, alias), 
	CONSTRAINT skill_aliases_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	CONSTRAINT skill_tags_pk PRIMARY KEY (workspace, organization, name, "key"), 
	CONSTRAINT skill_tags_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_version_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	version INTEGER NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	CONSTRAINT skill_version_tags_pk PRIMARY KEY (workspace, organization, name, version, "key"), 
	CONSTRAINT skill_version_tags_version_fkey FOREIGN KEY(workspace, organization, name, version) REFERENCES skill_versions (workspace, organization, name, version) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_versions (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	version INTEGER NOT NULL, 
	source_type VARCHAR(20), 
	source VARCHAR(2048), 
	ref VARCHAR(2048), 
	subpath VARCHAR(2048), 
	digest VARCHAR(64), 
	status VARCHAR(20) DEFAULT 'active' NOT NULL, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT skill_versions_pk PRIMARY KEY (workspace, organization, name, version), 
	CONSTRAINT skill_versions_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skills (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	description TEXT, 
	icons JSON, 
	search_text TEXT, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT skills_pk PRIMARY KEY (workspace, organization, name)
);
CREATE TABLE span_metrics (
	trace_id VARCHAR(50) NOT NULL, 
	span_id VARCHAR(50) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT, 
	CONSTRAINT span_metrics_pk PRIMARY KEY (trace_id, span_id, "key"), 
	CONSTRAINT fk_span_metrics_span FOREIGN KEY(trace_id, span_id) REFERENCES spans (trace_id, span_id) ON DELETE CASCADE
);
CREATE TABLE "spans" (
	trace_id VARCHAR(50) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	span_id VARCHAR(50) NOT NULL, 
	parent_span_id VARCHAR(50), 
	name TEXT, 
	type VARCHAR(500), 
	status VARCHAR(50) NOT NULL, 
	start_time_unix_nano BIGINT NOT NULL, 
	end_time_unix_nano BIGINT, 
	duration_ns BIGINT GENERATED ALWAYS AS (end_time_unix_nano - start_time_unix_nano) STORED, 
	content TEXT NOT NULL, 
	input_cost FLOAT, 
	output_cost FLOAT, 
	total_cost FLOAT, 
	model_name VARCHAR(500), 
	model_provider VARCHAR(500), 
	CONSTRAINT spans_pk PRIMARY KEY (trace_id, span_id), 
	CONSTRAINT fk_spans_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_spans_trace_id FOREIGN KEY(trace_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE sql_assessment_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	CONSTRAINT sql_assessment_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_span_cost_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	model_name VARCHAR(500), 
	model_provider VARCHAR(500), 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	CONSTRAINT sql_span_cost_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_trace_metric_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	trace_status VARCHAR(50), 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	p50_value FLOAT, 
	p90_value FLOAT, 
	p99_value FLOAT, 
	CONSTRAINT sql_trace_metric_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_trace_rollup_rebuild_queue (
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	rollup_family VARCHAR(50) NOT NULL, 
	CONSTRAINT sql_trace_rollup_rebuild_queue_pk PRIMARY KEY (experiment_id, rollup_day, rollup_family)
);
CREATE TABLE "tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT tag_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "tags" VALUES('runner.id','17db0661624f437c9d2313d28ced8161','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('runner.status','ok','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 dataset=lmdb dataset.path=lmdb batch_size=2 benchmark.iterations=6 benchmark.images=12','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('mlflow.note.content','    train is compute-bound: the loader alone gives 2,462.3 images/s, 40.59x the 60.7 of compute alone, and 2% of the time after the first batch went on waiting. Try channels_last=true; compile=true; benchmark=layers to see where the time goes.
    test: no weights were loaded, so expect the accuracy of chance.
    test is compute-bound: the loader alone gives 2,602.4 images/s, 40.51x the 64.2 of compute alone, and 1% of the time after the first batch went on waiting. Try channels_last=true; compile=true; benchmark=layers to see where the time goes.','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.host','example','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.os','Linux','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.cpu.model','Intel(R) Xeon(R) Processor @ 2.60GHz','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.cpu.load_average','0.92','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.18.2','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.git','null','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.device','cpu','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.threads','1','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.precision','fp32','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.channels_last','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.compile','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('environment.fused_optimizer','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('model.name','mine.Net','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('model.parameters','130','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('model.task','classification','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('model.trained','false','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('scope.train','forward, cross-entropy, backward and SGD; LMDB /samples/lmdb (encoded records; the one set for both training and testing), fast loader with 1 thread','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('scope.train/compute_images_per_s','the same step on a resident batch, with no loader','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('scope.train/loader_images_per_s','the loader alone, with no step','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('scope.test','end to end: loading, network; LMDB /samples/lmdb (encoded records; the one set for both training and testing), fast loader with 1 thread','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('scope.test/compute_images_per_s','the same step on a resident batch, with no loader','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('scope.test/loader_images_per_s','the loader alone, with no step','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('mlflow.runName','mine.Net standard','c26080fccd8a4239931003ddde8f56f3');
INSERT INTO "tags" VALUES('runner.id','dcda7c011dfa4830bce68628e286b622','f295e7f3d4fe437491a562047576a2ef');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','f295e7f3d4fe437491a562047576a2ef');
INSERT INTO "tags" VALUES('mlflow.runName','mine.Net standard sweep over world_size','f295e7f3d4fe437491a562047576a2ef');
INSERT INTO "tags" VALUES('runner.id','3289dfc1b2104d33a4a0050adf783fe3','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('runner.status','ok','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 benchmark.iterations=6 benchmark.images=12 world_size=1 budget_s=2','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.host','example','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.os','Linux','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.cpu.model','Intel(R) Xeon(R) Processor @ 2.60GHz','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.cpu.load_average','1.09','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.18.2','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.git','null','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.device','cpu','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.threads','1','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.precision','fp32','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.channels_last','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.compile','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('environment.fused_optimizer','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('model.name','mine.Net','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('model.parameters','130','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('model.task','classification','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('model.trained','false','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('scope.train','forward, cross-entropy, backward and SGD; synthetic data resident on the device','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('scope.test','network only; synthetic data resident on the device','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('mlflow.parentRunId','f295e7f3d4fe437491a562047576a2ef','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('mlflow.runName','world_size=1','59e10e56f32848acb0f92607003411f6');
INSERT INTO "tags" VALUES('runner.id','49facb2b1c1348cc9f88a1c84d820f06','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('runner.status','ok','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 benchmark.iterations=6 benchmark.images=12 world_size=2 budget_s=2','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.host','example','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.os','Linux','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.cpu.model','Intel(R) Xeon(R) Processor @ 2.60GHz','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.cpu.load_average','1.09','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.18.2','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.git','null','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.device','cpu','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.threads','1','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.precision','fp32','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.channels_last','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.compile','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.world_size','2','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.backend','gloo','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('environment.fused_optimizer','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('model.name','mine.Net','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('model.parameters','130','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('model.task','classification','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('model.trained','false','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('scope.train','forward, cross-entropy, backward and SGD; synthetic data resident on the device; 2 ranks in total, by the slowest','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('scope.train/scaling_efficiency','against 2 times one rank alone at batch 1, on a resident batch, in blocks that alternate','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('scope.train/single_images_per_s','rank 0 with the others idle, on a resident batch, in blocks that alternate','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('scope.train/communication_ms','a step, less one that exchanges nothing, on a resident batch, in blocks that alternate','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('scope.test','network only; synthetic data resident on the device; 2 ranks in total, by the slowest','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('scope.test/scaling_efficiency','against 2 times one rank alone at batch 1, on a resident batch, in blocks that alternate','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('scope.test/single_images_per_s','rank 0 with the others idle, on a resident batch, in blocks that alternate','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('mlflow.parentRunId','f295e7f3d4fe437491a562047576a2ef','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('mlflow.runName','world_size=2','541204fcf8894169ba36f45f093554c8');
INSERT INTO "tags" VALUES('runner.id','9a69cb4bbcb844308cdcf9ecdd4aec7d','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('runner.status','ok','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('runner.command','python -m runner ab channels_last=false channels_last=true gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 benchmark=train --budget=1 hydra.run.dir=outputs/ab','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('mlflow.note.content','    Stopped after 3 fresh pairs of processes and 12 blocks, in 2 s: the budget of 1 s was spent.','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.host','example','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.os','Linux','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.cpu.model','Intel(R) Xeon(R) Processor @ 2.60GHz','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.cpu.load_average','1.15','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.18.2','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.git','null','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.device','cpu','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.threads','1','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.precision','fp32','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.channels_last','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.compile','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('mlflow.runName','ab: channels_last=false | channels_last=true','0876dc3f321e43e0b441adcf23b96693');
INSERT INTO "tags" VALUES('runner.id','1266191d7e504130b9fc0d672a2d7f4c','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('mlflow.runName','tune: mine.Net test','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('runner.id','3b24096a57eb4812bcc9a81a114468e8','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('runner.status','ok','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false benchmark=test','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('mlflow.note.content','    The start.','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.host','example','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.os','Linux','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.cpu.model','Intel(R) Xeon(R) Processor @ 2.60GHz','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.cpu.load_average','1.21','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.18.2','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.git','null','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.device','cpu','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.threads','1','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.precision','fp32','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.channels_last','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.compile','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('model.name','mine.Net','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('model.parameters','130','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('model.task','classification','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('model.trained','false','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('scope.tune','blocks of steps that alternated with the best setting so far; `ab` confirms only the winner','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('mlflow.parentRunId','53f98f05a4f241538514a0451c9f9f0e','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('mlflow.runName','the default','4c603b313b4944f1b020cbaade0ebf2b');
INSERT INTO "tags" VALUES('runner.id','fbdeb284e54c4aa085a42dca3996dee4','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('runner.status','ok','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false benchmark=test channels_last=true','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('mlflow.note.content','    Best so far.','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.host','example','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.os','Linux','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.cpu.model','Intel(R) Xeon(R) Processor @ 2.60GHz','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.cpu.load_average','1.21','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.18.2','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.git','null','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.device','cpu','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.threads','1','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.precision','fp32','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.channels_last','true','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.compile','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('model.name','mine.Net','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('model.parameters','130','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('model.task','classification','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('model.trained','false','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('scope.tune','blocks of steps that alternated with the best setting so far; `ab` confirms only the winner','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('mlflow.parentRunId','53f98f05a4f241538514a0451c9f9f0e','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('mlflow.runName','channels_last=true','d1ecfa1eab5a4a8492a5e9189f21d293');
INSERT INTO "tags" VALUES('runner.id','3c3feaddc04d4e02bcd4e9e6a36c6326','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('runner.status','ok','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('runner.command','python -m runner ab ''gpu=cpu model=custom model.target=mine.Net ''"''"''model.input_size=[3,16,16]''"''"'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false benchmark=test'' ''gpu=cpu model=custom model.target=mine.Net ''"''"''model.input_size=[3,16,16]''"''"'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false benchmark=test channels_last=true''','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('mlflow.note.content','    Stopped after 6 fresh pairs of processes and 556 blocks, in 17 s: the interval was within ±3%.','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.host','example','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.os','Linux','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.cpu.model','Intel(R) Xeon(R) Processor @ 2.60GHz','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.cpu.load_average','1.11','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.18.2','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.git','null','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.device','cpu','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.threads','1','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.precision','fp32','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.channels_last','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.compile','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('mlflow.parentRunId','53f98f05a4f241538514a0451c9f9f0e','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('mlflow.runName','ab: the default | channels_last=true','42689d13db654d14af6c797c5c756cdf');
INSERT INTO "tags" VALUES('runner.status','ok','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('runner.command','python -m runner tune gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false --budget=60 hydra.run.dir=outputs/tune','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('mlflow.note.content','    channels_last=true runs at 5.15x (5.10 to 5.20) the speed of the default, by `ab`.','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.host','example','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.os','Linux','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.cpu.model','Intel(R) Xeon(R) Processor @ 2.60GHz','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.cpu.load_average','1.21','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.18.2','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.git','null','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.device','cpu','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.threads','1','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.precision','fp32','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.channels_last','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.compile','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('model.name','mine.Net','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('model.parameters','130','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('model.task','classification','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','53f98f05a4f241538514a0451c9f9f0e');
INSERT INTO "tags" VALUES('model.trained','false','53f98f05a4f241538514a0451c9f9f0e');
CREATE TABLE "trace_info" (
	request_id VARCHAR(50) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	timestamp_ms BIGINT NOT NULL, 
	execution_time_ms BIGINT, 
	status VARCHAR(50) NOT NULL, 
	client_request_id VARCHAR(50), 
	request_preview VARCHAR(1000), 
	response_preview VARCHAR(1000), 
	db_payload_generation INTEGER DEFAULT '0' NOT NULL, trace_name VARCHAR(4096), session_id VARCHAR(250), input_tokens BIGINT, output_tokens BIGINT, total_tokens BIGINT, cache_read_input_tokens BIGINT, cache_creation_input_tokens BIGINT, cache_creation_input_tokens_above_1hr BIGINT, input_cost FLOAT, output_cost FLOAT, total_cost FLOAT, 
	CONSTRAINT trace_info_pk PRIMARY KEY (request_id), 
	CONSTRAINT fk_trace_info_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE trace_metrics (
	request_id VARCHAR(50) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT, 
	CONSTRAINT trace_metrics_pk PRIMARY KEY (request_id, "key"), 
	CONSTRAINT fk_trace_metrics_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE "trace_request_metadata" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	request_id VARCHAR(50) NOT NULL, 
	CONSTRAINT trace_request_metadata_pk PRIMARY KEY ("key", request_id), 
	CONSTRAINT fk_trace_request_metadata_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE "trace_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	request_id VARCHAR(50) NOT NULL, 
	CONSTRAINT trace_tag_pk PRIMARY KEY ("key", request_id), 
	CONSTRAINT fk_trace_tags_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE webhook_events (
	webhook_id VARCHAR(256) NOT NULL, 
	entity VARCHAR(50) NOT NULL, 
	action VARCHAR(50) NOT NULL, 
	CONSTRAINT webhook_event_pk PRIMARY KEY (webhook_id, entity, action), 
	FOREIGN KEY(webhook_id) REFERENCES webhooks (webhook_id) ON DELETE cascade
);
CREATE TABLE "webhooks" (
	webhook_id VARCHAR(256) NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	description VARCHAR(1000), 
	url VARCHAR(500) NOT NULL, 
	status VARCHAR(20) DEFAULT 'ACTIVE' NOT NULL, 
	secret VARCHAR(1000), 
	creation_timestamp BIGINT, 
	last_updated_timestamp BIGINT, 
	deleted_timestamp BIGINT, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT webhook_pk PRIMARY KEY (webhook_id)
);
CREATE TABLE workspaces (
	name VARCHAR(63) NOT NULL, 
	description TEXT, 
	default_artifact_root TEXT, trace_archival_location TEXT, trace_archival_retention VARCHAR(32), 
	CONSTRAINT workspaces_pk PRIMARY KEY (name)
);
INSERT INTO "workspaces" VALUES('default','Default workspace for legacy resources',NULL,NULL,NULL);
CREATE INDEX index_metrics_run_uuid ON metrics (run_uuid);
CREATE INDEX index_latest_metrics_run_uuid ON latest_metrics (run_uuid);
CREATE INDEX index_inputs_destination_type_destination_id_source_type ON inputs (destination_type, destination_id, source_type);
CREATE INDEX index_inputs_input_uuid ON inputs (input_uuid);
CREATE INDEX index_params_run_uuid ON params (run_uuid);
CREATE INDEX index_trace_tags_request_id ON trace_tags (request_id);
CREATE INDEX index_trace_request_metadata_request_id ON trace_request_metadata (request_id);
CREATE INDEX index_tags_run_uuid ON tags (run_uuid);
CREATE INDEX index_datasets_experiment_id_dataset_source_type ON datasets (experiment_id, dataset_source_type);
CREATE INDEX index_datasets_dataset_uuid ON datasets (dataset_uuid);
CREATE INDEX index_logged_model_metrics_model_id ON logged_model_metrics (model_id);
CREATE INDEX index_entity_associations_association_id ON entity_associations (association_id);
CREATE INDEX index_entity_associations_reverse_lookup ON entity_associations (destination_type, destination_id, source_type, source_id);
CREATE INDEX idx_webhook_events_entity ON webhook_events (entity);
CREATE INDEX idx_webhook_events_action ON webhook_events (action);
CREATE INDEX idx_webhook_events_entity_action ON webhook_events (entity, action);
CREATE UNIQUE INDEX index_scorers_experiment_id_scorer_name ON scorers (experiment_id, scorer_name);
CREATE INDEX index_scorer_versions_scorer_id ON scorer_versions (scorer_id);
CREATE INDEX index_evaluation_dataset_tags_dataset_id ON evaluation_dataset_tags (dataset_id);
CREATE INDEX index_evaluation_dataset_records_dataset_id ON evaluation_dataset_records (dataset_id);
CREATE INDEX index_endpoint_model_mappings_endpoint_id ON endpoint_model_mappings (endpoint_id);
CREATE INDEX index_endpoint_model_mappings_model_definition_id ON endpoint_model_mappings (model_definition_id);
CREATE INDEX index_endpoint_tags_endpoint_id ON endpoint_tags (endpoint_id);
CREATE INDEX index_trace_metrics_request_id ON trace_metrics (request_id);
CREATE UNIQUE INDEX unique_endpoint_model_linkage_mapping ON endpoint_model_mappings (endpoint_id, model_definition_id, linkage_type);
CREATE INDEX index_span_metrics_trace_id_span_id ON span_metrics (trace_id, span_id);
CREATE INDEX index_evaluation_datasets_created_time ON evaluation_datasets (created_time);
CREATE INDEX index_evaluation_datasets_name ON evaluation_datasets (name);
CREATE INDEX idx_webhooks_status ON webhooks (status);
CREATE INDEX idx_webhooks_name ON webhooks (name);
CREATE TRIGGER prevent_secrets_aad_mutation
BEFORE UPDATE ON secrets
FOR EACH ROW
WHEN OLD.secret_id != NEW.secret_id OR OLD.secret_name != NEW.secret_name
BEGIN
    SELECT RAISE(ABORT, 'secret_id and secret_name are immutable (used as AAD in encryption)');
END;
CREATE INDEX index_model_definitions_provider ON model_definitions (provider);
CREATE INDEX index_model_definitions_secret_id ON model_definitions (secret_id);
CREATE INDEX index_jobs_name_status_creation_time ON jobs (job_name, workspace, status, creation_time);
CREATE INDEX idx_experiments_workspace ON experiments (workspace);
CREATE INDEX idx_registered_models_workspace ON registered_models (workspace);
CREATE INDEX idx_experiments_workspace_creation_time ON experiments (workspace, creation_time);
CREATE INDEX idx_evaluation_datasets_workspace ON evaluation_datasets (workspace);
CREATE INDEX idx_webhooks_workspace ON webhooks (workspace);
CREATE INDEX idx_secrets_workspace ON secrets (workspace);
CREATE INDEX idx_endpoints_workspace ON endpoints (workspace);
CREATE INDEX idx_model_definitions_workspace ON model_definitions (workspace);
CREATE INDEX idx_budget_policies_workspace ON budget_policies (workspace);
CREATE INDEX index_issues_experiment_id ON issues (experiment_id);
CREATE INDEX index_issues_source_run_id ON issues (source_run_id);
CREATE INDEX index_issues_status ON issues (status);
CREATE INDEX index_metrics_run_uuid_key_step ON metrics (run_uuid, "key", step);
CREATE INDEX idx_guardrails_workspace ON guardrails (workspace);
CREATE INDEX idx_guardrails_scorer ON guardrails (scorer_id, scorer_version);
CREATE INDEX idx_guardrail_configs_endpoint_id ON guardrail_configs (endpoint_id);
CREATE INDEX idx_guardrail_configs_guardrail_id ON guardrail_configs (guardrail_id);
CREATE INDEX idx_model_version_tags_workspace_name_version ON model_version_tags (workspace, name, version);
CREATE INDEX idx_registered_model_tags_workspace_name ON registered_model_tags (workspace, name);
CREATE INDEX index_label_schemas_experiment_id ON label_schemas (experiment_id);
CREATE INDEX index_review_queues_experiment_id ON review_queues (experiment_id);
CREATE INDEX index_review_queue_users_user_id ON review_queue_users (user_id);
CREATE INDEX index_review_queue_items_queue_id_status ON review_queue_items (queue_id, status);
CREATE INDEX index_review_queue_items_item_id ON review_queue_items (item_id);
CREATE INDEX index_review_queue_label_schemas_schema_id ON review_queue_label_schemas (schema_id);
CREATE INDEX idx_mcp_server_versions_latest ON mcp_server_versions (workspace, name, status, version_major DESC, version_minor DESC, version_patch DESC);
CREATE INDEX ix_mcp_access_endpoints_server_name ON mcp_access_endpoints (workspace, server_name);
CREATE INDEX ix_mcp_access_endpoints_version ON mcp_access_endpoints (workspace, server_name, server_version);
CREATE INDEX ix_mcp_access_endpoints_alias ON mcp_access_endpoints (workspace, server_name, server_alias);
CREATE INDEX idx_budget_policies_target_value ON budget_policies (target_value);
CREATE INDEX index_trace_info_experiment_id_timestamp_ms ON trace_info (experiment_id, timestamp_ms);
CREATE INDEX index_trace_info_timestamp_ms_request_id ON trace_info (timestamp_ms, request_id);
CREATE INDEX index_assessments_trace_id_created_timestamp ON assessments (trace_id, created_timestamp);
CREATE INDEX index_assessments_assessment_type ON assessments (assessment_type);
CREATE INDEX index_assessments_run_id_created_timestamp ON assessments (run_id, created_timestamp);
CREATE INDEX index_assessments_last_updated_timestamp ON assessments (last_updated_timestamp);
CREATE INDEX index_spans_experiment_id_start_time ON spans (experiment_id, start_time_unix_nano);
CREATE INDEX index_spans_experiment_id_type_status ON spans (experiment_id, type, status);
CREATE INDEX index_spans_experiment_id_duration ON spans (experiment_id, duration_ns);
CREATE INDEX index_spans_experiment_id_status_type ON spans (experiment_id, status, type);
CREATE INDEX index_trace_info_experiment_id_session_id ON trace_info (experiment_id, session_id);
CREATE INDEX idx_trace_rollups_lookup ON sql_trace_metric_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set, trace_status);
CREATE INDEX idx_span_cost_rollups_lookup ON sql_span_cost_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set, model_name, model_provider);
CREATE INDEX idx_assessment_rollups_lookup ON sql_assessment_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set);
CREATE INDEX idx_spans_cost_trace_time_cover ON spans (trace_id, start_time_unix_nano);
CREATE INDEX idx_spans_cost_exp_time_cover ON spans (experiment_id, start_time_unix_nano);
CREATE INDEX idx_assessments_exp_trace_ts ON assessments (experiment_id, trace_timestamp_ms);
CREATE INDEX idx_assessments_exp_trace_ts_name ON assessments (experiment_id, trace_timestamp_ms, name);
CREATE INDEX idx_assessments_exp_name_valid ON assessments (experiment_id, name, valid);
CREATE INDEX index_job_locks_job_id ON job_locks (job_id);
CREATE INDEX index_jobs_status_lease_expires_at ON jobs (status, lease_expires_at);
CREATE INDEX ix_skill_versions_latest_lookup ON skill_versions (workspace, organization, name, status, version);
CREATE INDEX ix_skill_versions_digest ON skill_versions (workspace, organization, name, digest);
CREATE INDEX index_issues_experiment_last_seen ON issues (experiment_id, last_seen_timestamp);
CREATE INDEX index_issues_experiment_updated ON issues (experiment_id, last_updated_timestamp);
CREATE INDEX index_issue_categories_hash ON issue_categories (category_hash);
COMMIT;
