BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('a8f7c2d654e9');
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
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, exclude_content BOOLEAN DEFAULT '0' NOT NULL, 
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
INSERT INTO "experiments" VALUES(0,'Default','file:///samples/outputs/mlflow-artifacts/0','active',1798708722316,1798708722316,'default');
INSERT INTO "experiments" VALUES(1,'runner','file:///samples/outputs/mlflow-artifacts','active',1798708722460,1798708722460,'default');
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
INSERT INTO "latest_metrics" VALUES('model/build_seconds',0.0334155529999407,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/warmup_seconds',1.02504675000091083347e-01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/warmup_iterations',3.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/first_step_seconds',3.4939672001200960949e-02,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/cpu_wait_share',1.05053241994919985269e-01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/cpu_steal_share',0.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/peak_memory_mb',471.98208,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/images_per_s',5.82053910125548341642e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_low',5.68961813141569692229e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_high',5.95447262834391040104e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s',5.82053910125548341642e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s_low',5.68961813141569692229e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s_high',5.95447262834391040104e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/seconds',2.06166469999516266398e-01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/images',12.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/iterations',6.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/batch_size',2.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/step_ms',3.43610783332527134356e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/wall_seconds',2.06191786000999854877e-01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_image',9.64985e-05,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_s',5.61673292462502252858e-03,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/loss',6.91549380620320675028e-01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/input_wait_seconds',5.99734000024909619241e-03,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/compute_seconds',2.00169129999267170205e-01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/input_wait_share',2.9089793312477862236e-02,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/first_batch_seconds',2.39529299869900569319e-03,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/input_bound',0.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/compute_images_per_s',6.0038189391821944695e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/loader_images_per_s',2.37619857015166144266e+03,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/warmup_seconds',9.60582410007191356271e-02,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/warmup_iterations',3.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/first_step_seconds',0.033015412000168,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/cpu_wait_share',1.51777302953892107018e-01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/cpu_steal_share',0.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/peak_memory_mb',475.549696,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/images_per_s',6.13481448067641039773e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_low',6.00612907256197061647e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_high',6.26625706134933437843e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s',6.13481448067641039773e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s_low',6.00612907256197061647e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s_high',6.26625706134933437843e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/seconds',1.9560493700009828899e-01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/images',12.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/iterations',6.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/batch_size',2.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/step_ms',3.26008228333497172011e+01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/wall_seconds',1.95659650000379770062e-01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_image',4.4704e-05,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_s',2.74250746544158234205e-03,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/top1',0.5,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/top5',1.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/scored_images',12.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/set_images',12.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/input_wait_seconds',5.75458499952219426631e-03,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/compute_seconds',1.89850352000576094724e-01,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/input_wait_share',2.94194261544600092761e-02,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/first_batch_seconds',1.57566499910899437963e-03,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/input_bound',0.0,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/compute_images_per_s',63.559739481245,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/loader_images_per_s',2.63355584704358761886e+03,1798708724673,0,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/iteration_ms',3.35938879998138872906e+01,1798708724673,5,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('train/iteration_wait_ms',2.54377000601380132138e-01,1798708724673,5,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/iteration_ms',3.1881916000202181749e+01,1798708724673,5,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('test/iteration_wait_ms',2.47795000177575275301e-01,1798708724673,5,0,'a4e46667ee9440799092056720f80c37');
INSERT INTO "latest_metrics" VALUES('model/build_seconds',3.23703520007256884127e-02,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/warmup_seconds',9.85815059993910836055e-02,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/warmup_iterations',3.0,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/first_step_seconds',3.32362770004692720249e-02,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/cpu_wait_share',5.76135836612644367665e-04,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/cpu_steal_share',0.0,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/peak_memory_mb',465.076224,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/images_per_s',6.08904513038130659188e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_low',5.99044066497499869692e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_high',6.18927265511527124886e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s',6.08904513038130659188e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s_low',5.99044066497499869692e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s_high',6.18927265511527124886e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/seconds',1.97075235000738757662e-01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/images',12.0,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/iterations',6.0,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/batch_size',2.0,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/step_ms',3.28458725001231286464e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/wall_seconds',1.97090523999577271752e-01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_image',9.64985e-05,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_s',5.87583721514100577876e-03,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/loss',0.670584519704183,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/warmup_seconds',9.29984009999316185712e-02,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/warmup_iterations',3.0,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/first_step_seconds',3.09346989997720811516e-02,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/cpu_wait_share',0.0,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/cpu_steal_share',0.0,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/peak_memory_mb',469.491712,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/images_per_s',6.45535329462612850193e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_low',6.43314609602663409768e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_high',6.47763715240019592993e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s',6.45535329462612850193e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s_low',6.43314609602663409768e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s_high',6.47763715240019592993e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/seconds',1.85892226998475962318e-01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/images',12.0,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/iterations',6.0,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/batch_size',2.0,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/step_ms',3.09820378330793282377e+01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/wall_seconds',1.85906734999662148766e-01,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_image',4.4704e-05,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_s',2.88580113682966425681e-03,1798708733185,0,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('train/iteration_ms',3.29420440011745085939e+01,1798708733185,5,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('test/iteration_ms',3.08770909996383124962e+01,1798708733185,5,0,'21039160cb53495c84bb2e29118eb801');
INSERT INTO "latest_metrics" VALUES('model/build_seconds',3.23327520000020740553e-02,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/warmup_seconds',1.31960169001104077324e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/warmup_iterations',3.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/first_step_seconds',4.09988680003152694553e-02,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/cpu_wait_share',6.84068677457629781279e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/cpu_steal_share',0.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/peak_memory_mb',473.407488,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/images_per_s',5.1137838425719913003e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_low',4.82510948351929300778e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_high',5.41972887410561838823e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s',5.1137838425719913003e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s_low',4.82510948351929300778e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s_high',5.41972887410561838823e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/seconds',2.34659898998870630748e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/images',12.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/iterations',6.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/batch_size',2.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/step_ms',3.91099831664784360887e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/wall_seconds',2.35937204999572713859e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_image',9.6499e-05,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_s',4.93475027024354619131e-03,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/loss',5.32720327377319335937e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/world_size',2.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/scaling_efficiency',8.75873088550910394722e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/scaling_efficiency_low',8.59316083959155374571e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/scaling_efficiency_high',8.92749107770889782642e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/rank_spread',3.39826370410234446239e-03,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/single_images_per_s',3.07426166496215955712e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/communication_ms',3.33536149992141872644e+00,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/communication_share',9.00630647326041838818e-02,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/warmup_seconds',9.98196780001308070495e-02,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/warmup_iterations',3.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/first_step_seconds',3.08669820005889050662e-02,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/cpu_wait_share',6.79693299093055536275e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/cpu_steal_share',0.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/peak_memory_mb',478.06464,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/images_per_s',6.41556604516152759751e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_low',6.33450290973006815411e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_high',6.49766655195734159616e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s',6.41556604516152759751e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s_low',6.33450290973006815411e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s_high',6.49766655195734159616e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/seconds',1.8704506999893055763e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/images',12.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/iterations',6.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/batch_size',2.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/step_ms',3.11741783331550941231e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/wall_seconds',1.87058184999841614626e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_image',4.4704e-05,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_s',2.86801464482900909241e-03,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/world_size',2.0,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/scaling_efficiency',9.90461300401814126459e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/scaling_efficiency_low',9.86712957687789549154e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/scaling_efficiency_high',9.94223882386735424709e-01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/rank_spread',5.85017095275108811591e-03,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/single_images_per_s',3.22059504404265481989e+01,1798708740448,0,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('train/iteration_ms',3.755223299958743155e+01,1798708740448,5,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('test/iteration_ms',3.17227469986391952261e+01,1798708740448,5,0,'c0a0a90189cb446382c1691df8103009');
INSERT INTO "latest_metrics" VALUES('sweep/jobs',2.0,1798708740448,0,0,'9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "latest_metrics" VALUES('sweep/ok',2.0,1798708740448,0,0,'9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "latest_metrics" VALUES('sweep/skipped',0.0,1798708740448,0,0,'9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "latest_metrics" VALUES('ab/pairs',3.0,1798708751805,0,0,'9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "latest_metrics" VALUES('ab/ratio',2.31942795226486836446e-01,1798708751805,0,0,'9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "latest_metrics" VALUES('ab/ratio_low',1.99759383900757953034e-01,1798708751805,0,0,'9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "latest_metrics" VALUES('ab/ratio_high',2.69311304465191081458e-01,1798708751805,0,0,'9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "latest_metrics" VALUES('ab/train/images_per_s/ratio',2.31942795226486836446e-01,1798708751805,0,0,'9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "latest_metrics" VALUES('ab/train/images_per_s/ratio_low',1.99759383900757953034e-01,1798708751805,0,0,'9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "latest_metrics" VALUES('ab/train/images_per_s/ratio_high',2.69311304465191081458e-01,1798708751805,0,0,'9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "latest_metrics" VALUES('tune/speedup',1.0,1798708760416,0,0,'93251a1925084ed68b4172fb91ac4908');
INSERT INTO "latest_metrics" VALUES('tune/step_ms',3.10419709985581029334e+01,1798708760416,0,0,'93251a1925084ed68b4172fb91ac4908');
INSERT INTO "latest_metrics" VALUES('tune/peak_memory_mb',456.138752,1798708760416,0,0,'93251a1925084ed68b4172fb91ac4908');
INSERT INTO "latest_metrics" VALUES('tune/output_error',0.0,1798708760416,0,0,'93251a1925084ed68b4172fb91ac4908');
INSERT INTO "latest_metrics" VALUES('tune/batch_size',2.0,1798708760416,0,0,'93251a1925084ed68b4172fb91ac4908');
INSERT INTO "latest_metrics" VALUES('tune/images_per_s',6.44288985416840915849e+01,1798708760416,0,0,'93251a1925084ed68b4172fb91ac4908');
INSERT INTO "latest_metrics" VALUES('tune/speedup',9.21279005466072248992e+02,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('tune/step_ms',3.41257615905275896173e-02,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('tune/peak_memory_mb',503.21408,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('tune/output_error',1.41353061325252037311e-08,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('tune/batch_size',2.0,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('tune/images_per_s',5.86067506418713091978e+04,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('engine/cache_hits',0.0,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('engine/cache_misses',2.0,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('engine/export_seconds',3.90322312900025281123e+00,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('engine/model_mb',0.005523,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('engine/setup_seconds',4.36080830004357267171e-02,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('engine/output_error',1.41353061325252037311e-08,1798708766079,0,0,'5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "latest_metrics" VALUES('tune/speedup',4.37096598671220760946e+02,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('tune/step_ms',4.9347530223240655689e-02,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('tune/peak_memory_mb',526.999552,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('tune/output_error',9.99517082045636284619e-09,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('tune/batch_size',2.0,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('tune/images_per_s',4.05288773511522667841e+04,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('engine/cache_hits',1.0,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('engine/cache_misses',2.0,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('engine/export_seconds',1.68774707999546080827e-01,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('engine/model_mb',0.011667,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('engine/setup_seconds',1.95809892000397667288e-01,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('engine/output_error',9.99517082045636284619e-09,1798708768544,0,0,'2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "latest_metrics" VALUES('tune/speedup',4.50668289809448285865e+00,1798708770976,0,0,'5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "latest_metrics" VALUES('tune/step_ms',5.99805649987198741257e+00,1798708770976,0,0,'5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "latest_metrics" VALUES('tune/peak_memory_mb',457.560064,1798708770976,0,0,'5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "latest_metrics" VALUES('tune/output_error',1.01636684657128495315e-07,1798708770976,0,0,'5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "latest_metrics" VALUES('tune/batch_size',2.0,1798708770976,0,0,'5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "latest_metrics" VALUES('tune/images_per_s',3.33441340548006621698e+02,1798708770976,0,0,'5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "latest_metrics" VALUES('ab/pairs',8.0,1798708799936,0,0,'f036e9445185471e92a44240b003653c');
INSERT INTO "latest_metrics" VALUES('ab/ratio',7.74003644881960111041e-04,1798708799936,0,0,'f036e9445185471e92a44240b003653c');
INSERT INTO "latest_metrics" VALUES('ab/ratio_low',6.4765787993651313583e-04,1798708799936,0,0,'f036e9445185471e92a44240b003653c');
INSERT INTO "latest_metrics" VALUES('ab/ratio_high',9.24997071523756637587e-04,1798708799936,0,0,'f036e9445185471e92a44240b003653c');
INSERT INTO "latest_metrics" VALUES('ab/test/images_per_s/ratio',7.74003644881960111041e-04,1798708799936,0,0,'f036e9445185471e92a44240b003653c');
INSERT INTO "latest_metrics" VALUES('ab/test/images_per_s/ratio_low',6.4765787993651313583e-04,1798708799936,0,0,'f036e9445185471e92a44240b003653c');
INSERT INTO "latest_metrics" VALUES('ab/test/images_per_s/ratio_high',9.24997071523756637587e-04,1798708799936,0,0,'f036e9445185471e92a44240b003653c');
INSERT INTO "latest_metrics" VALUES('tune/confirmed_speedup',1.29198357993844547306e+03,1798708800220,0,0,'c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "latest_metrics" VALUES('tune/confirmed_speedup_low',1.08108450370841751469e+03,1798708800220,0,0,'c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "latest_metrics" VALUES('tune/confirmed_speedup_high',1.54402506474255415015e+03,1798708800220,0,0,'c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "latest_metrics" VALUES('tune/trials',4.0,1798708800220,0,0,'c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "latest_metrics" VALUES('tune/seconds',4.72578220810009952401e+01,1798708800220,0,0,'c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "latest_metrics" VALUES('model/build_seconds',3.3349257999361725524e-02,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/warmup_seconds',1.00819925000905641354e-01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/warmup_iterations',3.0,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/first_step_seconds',3.44611849995999364182e-02,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/cpu_wait_share',2.99630831055868428192e-02,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/cpu_steal_share',0.0,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/peak_memory_mb',465.276928,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/images_per_s',5.98677431756264581946e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_low',5.91276043425061459402e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_high',6.06171468098220742612e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s',5.98677431756264581946e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s_low',5.91276043425061459402e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s_high',6.06171468098220742612e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/seconds',2.0044182999845361337e-01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/images',12.0,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/iterations',6.0,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/batch_size',2.0,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/step_ms',3.34069716664089355617e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/wall_seconds',2.00457389999428414739e-01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_image',9.64985e-05,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_s',0.00577714741483319,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/loss',0.670584519704183,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/warmup_seconds',9.39118750011402880772e-02,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/warmup_iterations',3.0,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/first_step_seconds',3.13123380001343321055e-02,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/cpu_wait_share',0.0,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/cpu_steal_share',0.0,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/peak_memory_mb',469.487616,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/images_per_s',6.39023500523983187813e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_low',6.37219647249332865612e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_high',6.40832460180162257748e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s',6.39023500523983187813e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s_low',6.37219647249332865612e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s_high',6.40832460180162257748e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/seconds',1.87786520998997730202e-01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/images',12.0,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/iterations',6.0,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/batch_size',2.0,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/step_ms',3.12977534998329574031e+01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/wall_seconds',1.87808983999275369569e-01,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_image',4.4704e-05,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_s',2.85669065674241419439e-03,1798708814546,0,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('train/iteration_ms',3.33552989995951065793e+01,1798708814546,5,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('test/iteration_ms',3.12101059989799978211e+01,1798708814546,5,0,'0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "latest_metrics" VALUES('model/build_seconds',3.3228632000827929005e-02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/warmup_seconds',2.64368520001880824565e-02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/warmup_iterations',3.0,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/first_step_seconds',9.57911899968166835606e-03,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/cpu_wait_share',0.0,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/cpu_steal_share',0.0,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/peak_memory_mb',467.02592,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/images_per_s',2.5076763630606197352e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_low',2.36917110595113967965e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/images_per_s_high',2.65427884294931402562e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s',2.5076763630606197352e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s_low',2.36917110595113967965e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/samples_per_s_high',2.65427884294931402562e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/seconds',4.78530649997992441058e-02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/images',12.0,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/iterations',6.0,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/batch_size',2.0,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/step_ms',7.97551083329987342551e+00,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/wall_seconds',4.78666910003084922209e-02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_image',9.64985e-05,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/gflop_per_s',2.41987007520805229299e-02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/loss',0.670584519704183,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/warmup_seconds',1.89031090012576896697e-02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/warmup_iterations',3.0,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/first_step_seconds',6.37726300010399427264e-03,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/cpu_wait_share',1.67133094013025319812e-02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/cpu_steal_share',0.0,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/peak_memory_mb',471.171072,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/images_per_s',3.25756756025875404258e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_low',3.19992523384297953724e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/images_per_s_high',3.31624823524576413553e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s',3.25756756025875404258e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s_low',3.19992523384297953724e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/samples_per_s_high',3.31624823524576413553e+02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/seconds',0.036837301999185,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/images',12.0,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/iterations',6.0,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/batch_size',2.0,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/step_ms',6.13955033319750054232e+00,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/wall_seconds',3.6935796000761911273e-02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_image',4.4704e-05,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/gflop_per_s',1.45626300213807340078e-02,1798708815806,0,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('train/iteration_ms',7.54432200119481422007e+00,1798708815806,5,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('test/iteration_ms',6.06339399928401689976e+00,1798708815806,5,0,'c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "latest_metrics" VALUES('sweep/jobs',2.0,1798708815806,0,0,'81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "latest_metrics" VALUES('sweep/ok',2.0,1798708815806,0,0,'81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "latest_metrics" VALUES('sweep/skipped',0.0,1798708815806,0,0,'81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "latest_metrics" VALUES('model/build_seconds',4.50552380007138708606e-02,1798708833315,0,0,'a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "latest_metrics" VALUES('memory/batch_size',8.0,1798708833315,0,0,'a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "latest_metrics" VALUES('memory/process_peak_mb',468.197376,1798708833315,0,0,'a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "latest_metrics" VALUES('memory/peak_mb',0.101096,1798708833315,0,0,'a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "latest_metrics" VALUES('memory/parameters_mb',0.00056,1798708833315,0,0,'a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "latest_metrics" VALUES('memory/gradients_mb',7.2e-05,1798708833315,0,0,'a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "latest_metrics" VALUES('memory/optimizer_mb',0.00052,1798708833315,0,0,'a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "latest_metrics" VALUES('memory/activations_mb',0.049764,1798708833315,0,0,'a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "latest_metrics" VALUES('memory/temporaries_mb',0.05018,1798708833315,0,0,'a6e5cf062be4415abd57fe7cd24f2922');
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
INSERT INTO "metrics" VALUES('model/build_seconds',0.0334155529999407,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/warmup_seconds',1.02504675000091083347e-01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/warmup_iterations',3.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/first_step_seconds',3.4939672001200960949e-02,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/cpu_wait_share',1.05053241994919985269e-01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/cpu_steal_share',0.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/peak_memory_mb',471.98208,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s',5.82053910125548341642e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_low',5.68961813141569692229e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_high',5.95447262834391040104e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s',5.82053910125548341642e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s_low',5.68961813141569692229e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s_high',5.95447262834391040104e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/seconds',2.06166469999516266398e-01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/images',12.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/iterations',6.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/batch_size',2.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/step_ms',3.43610783332527134356e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/wall_seconds',2.06191786000999854877e-01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_image',9.64985e-05,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_s',5.61673292462502252858e-03,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/loss',6.91549380620320675028e-01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/input_wait_seconds',5.99734000024909619241e-03,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/compute_seconds',2.00169129999267170205e-01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/input_wait_share',2.9089793312477862236e-02,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/first_batch_seconds',2.39529299869900569319e-03,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/input_bound',0.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/compute_images_per_s',6.0038189391821944695e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/loader_images_per_s',2.37619857015166144266e+03,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/warmup_seconds',9.60582410007191356271e-02,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/warmup_iterations',3.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/first_step_seconds',0.033015412000168,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/cpu_wait_share',1.51777302953892107018e-01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/cpu_steal_share',0.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/peak_memory_mb',475.549696,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s',6.13481448067641039773e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_low',6.00612907256197061647e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_high',6.26625706134933437843e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s',6.13481448067641039773e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s_low',6.00612907256197061647e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s_high',6.26625706134933437843e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/seconds',1.9560493700009828899e-01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/images',12.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/iterations',6.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/batch_size',2.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/step_ms',3.26008228333497172011e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/wall_seconds',1.95659650000379770062e-01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_image',4.4704e-05,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_s',2.74250746544158234205e-03,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/top1',0.5,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/top5',1.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/scored_images',12.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/set_images',12.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/input_wait_seconds',5.75458499952219426631e-03,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/compute_seconds',1.89850352000576094724e-01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/input_wait_share',2.94194261544600092761e-02,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/first_batch_seconds',1.57566499910899437963e-03,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/input_bound',0.0,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/compute_images_per_s',63.559739481245,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/loader_images_per_s',2.63355584704358761886e+03,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.61656819986819755285e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.39292060016305185854e+01,1798708724673,'a4e46667ee9440799092056720f80c37',1,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.45794259992544539272e+01,1798708724673,'a4e46667ee9440799092056720f80c37',2,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.42809670000860933214e+01,1798708724673,'a4e46667ee9440799092056720f80c37',3,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.36173010000493377447e+01,1798708724673,'a4e46667ee9440799092056720f80c37',4,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.35938879998138872906e+01,1798708724673,'a4e46667ee9440799092056720f80c37',5,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',2.39529299869900569319e+00,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',5.32569001734373159706e-01,1798708724673,'a4e46667ee9440799092056720f80c37',1,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',1.23154999891994521021e+00,1798708724673,'a4e46667ee9440799092056720f80c37',2,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',1.19308899957104586064e+00,1798708724673,'a4e46667ee9440799092056720f80c37',3,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',3.9046200072334613651e-01,1798708724673,'a4e46667ee9440799092056720f80c37',4,0);
INSERT INTO "metrics" VALUES('train/iteration_wait_ms',2.54377000601380132138e-01,1798708724673,'a4e46667ee9440799092056720f80c37',5,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.30912739991617854684e+01,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',32.7897290007968,1798708724673,'a4e46667ee9440799092056720f80c37',1,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.30102429998078150674e+01,1798708724673,'a4e46667ee9440799092056720f80c37',2,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.28568639997683931142e+01,1798708724673,'a4e46667ee9440799092056720f80c37',3,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.19749110003613168373e+01,1798708724673,'a4e46667ee9440799092056720f80c37',4,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.1881916000202181749e+01,1798708724673,'a4e46667ee9440799092056720f80c37',5,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',1.57566499910899437963e+00,1798708724673,'a4e46667ee9440799092056720f80c37',0,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',1.08296200050972402095e+00,1798708724673,'a4e46667ee9440799092056720f80c37',1,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',1.28109300021606031805e+00,1798708724673,'a4e46667ee9440799092056720f80c37',2,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',1.23152999913145322352e+00,1798708724673,'a4e46667ee9440799092056720f80c37',3,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',3.3554000037838704884e-01,1798708724673,'a4e46667ee9440799092056720f80c37',4,0);
INSERT INTO "metrics" VALUES('test/iteration_wait_ms',2.47795000177575275301e-01,1798708724673,'a4e46667ee9440799092056720f80c37',5,0);
INSERT INTO "metrics" VALUES('model/build_seconds',3.23703520007256884127e-02,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/warmup_seconds',9.85815059993910836055e-02,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/warmup_iterations',3.0,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/first_step_seconds',3.32362770004692720249e-02,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/cpu_wait_share',5.76135836612644367665e-04,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/cpu_steal_share',0.0,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/peak_memory_mb',465.076224,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s',6.08904513038130659188e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_low',5.99044066497499869692e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_high',6.18927265511527124886e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s',6.08904513038130659188e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s_low',5.99044066497499869692e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s_high',6.18927265511527124886e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/seconds',1.97075235000738757662e-01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/images',12.0,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/iterations',6.0,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/batch_size',2.0,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/step_ms',3.28458725001231286464e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/wall_seconds',1.97090523999577271752e-01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_image',9.64985e-05,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_s',5.87583721514100577876e-03,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/loss',0.670584519704183,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/warmup_seconds',9.29984009999316185712e-02,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/warmup_iterations',3.0,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/first_step_seconds',3.09346989997720811516e-02,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/cpu_wait_share',0.0,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/cpu_steal_share',0.0,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/peak_memory_mb',469.491712,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s',6.45535329462612850193e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_low',6.43314609602663409768e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_high',6.47763715240019592993e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s',6.45535329462612850193e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s_low',6.43314609602663409768e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s_high',6.47763715240019592993e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/seconds',1.85892226998475962318e-01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/images',12.0,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/iterations',6.0,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/batch_size',2.0,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/step_ms',3.09820378330793282377e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/wall_seconds',1.85906734999662148766e-01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_image',4.4704e-05,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_s',2.88580113682966425681e-03,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.25254130002576857805e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.2476291000421042554e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',1,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.25041229989437852054e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',2,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.35261199998058145865e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',3,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.31012440001359209418e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',4,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.29420440011745085939e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',5,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.10416789998271269723e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',0,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.11160499986726790666e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',1,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.08782330012036254629e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',2,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.09814070005813846364e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',3,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.09977669985528336837e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',4,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.08770909996383124962e+01,1798708733185,'21039160cb53495c84bb2e29118eb801',5,0);
INSERT INTO "metrics" VALUES('model/build_seconds',3.23327520000020740553e-02,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/warmup_seconds',1.31960169001104077324e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/warmup_iterations',3.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/first_step_seconds',4.09988680003152694553e-02,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/cpu_wait_share',6.84068677457629781279e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/cpu_steal_share',0.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/peak_memory_mb',473.407488,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s',5.1137838425719913003e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_low',4.82510948351929300778e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_high',5.41972887410561838823e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s',5.1137838425719913003e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s_low',4.82510948351929300778e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s_high',5.41972887410561838823e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/seconds',2.34659898998870630748e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/images',12.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/iterations',6.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/batch_size',2.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/step_ms',3.91099831664784360887e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/wall_seconds',2.35937204999572713859e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_image',9.6499e-05,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_s',4.93475027024354619131e-03,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/loss',5.32720327377319335937e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/world_size',2.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/scaling_efficiency',8.75873088550910394722e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/scaling_efficiency_low',8.59316083959155374571e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/scaling_efficiency_high',8.92749107770889782642e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/rank_spread',3.39826370410234446239e-03,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/single_images_per_s',3.07426166496215955712e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/communication_ms',3.33536149992141872644e+00,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/communication_share',9.00630647326041838818e-02,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/warmup_seconds',9.98196780001308070495e-02,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/warmup_iterations',3.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/first_step_seconds',3.08669820005889050662e-02,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/cpu_wait_share',6.79693299093055536275e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/cpu_steal_share',0.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/peak_memory_mb',478.06464,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s',6.41556604516152759751e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_low',6.33450290973006815411e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_high',6.49766655195734159616e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s',6.41556604516152759751e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s_low',6.33450290973006815411e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s_high',6.49766655195734159616e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/seconds',1.8704506999893055763e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/images',12.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/iterations',6.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/batch_size',2.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/step_ms',3.11741783331550941231e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/wall_seconds',1.87058184999841614626e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_image',4.4704e-05,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_s',2.86801464482900909241e-03,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/world_size',2.0,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/scaling_efficiency',9.90461300401814126459e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/scaling_efficiency_low',9.86712957687789549154e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/scaling_efficiency_high',9.94223882386735424709e-01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/rank_spread',5.85017095275108811591e-03,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/single_images_per_s',3.22059504404265481989e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',4.5705336999162682332e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.78674340008728904649e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',1,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',38.0256600001303,1798708740448,'c0a0a90189cb446382c1691df8103009',2,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.76366319997032405808e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',3,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.78726029994140844792e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',4,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.755223299958743155e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',5,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.11156690004281699657e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',0,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.08641859992349054664e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',1,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.11492019991419510915e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',2,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.12809189999825321137e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',3,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.09123470015038037672e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',4,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.17227469986391952261e+01,1798708740448,'c0a0a90189cb446382c1691df8103009',5,0);
INSERT INTO "metrics" VALUES('sweep/jobs',2.0,1798708740448,'9446e0a58b6c44fdb45f4e36decce764',0,0);
INSERT INTO "metrics" VALUES('sweep/ok',2.0,1798708740448,'9446e0a58b6c44fdb45f4e36decce764',0,0);
INSERT INTO "metrics" VALUES('sweep/skipped',0.0,1798708740448,'9446e0a58b6c44fdb45f4e36decce764',0,0);
INSERT INTO "metrics" VALUES('ab/pairs',3.0,1798708751805,'9725d305a0364148a81dddbd7d5c7492',0,0);
INSERT INTO "metrics" VALUES('ab/ratio',2.31942795226486836446e-01,1798708751805,'9725d305a0364148a81dddbd7d5c7492',0,0);
INSERT INTO "metrics" VALUES('ab/ratio_low',1.99759383900757953034e-01,1798708751805,'9725d305a0364148a81dddbd7d5c7492',0,0);
INSERT INTO "metrics" VALUES('ab/ratio_high',2.69311304465191081458e-01,1798708751805,'9725d305a0364148a81dddbd7d5c7492',0,0);
INSERT INTO "metrics" VALUES('ab/train/images_per_s/ratio',2.31942795226486836446e-01,1798708751805,'9725d305a0364148a81dddbd7d5c7492',0,0);
INSERT INTO "metrics" VALUES('ab/train/images_per_s/ratio_low',1.99759383900757953034e-01,1798708751805,'9725d305a0364148a81dddbd7d5c7492',0,0);
INSERT INTO "metrics" VALUES('ab/train/images_per_s/ratio_high',2.69311304465191081458e-01,1798708751805,'9725d305a0364148a81dddbd7d5c7492',0,0);
INSERT INTO "metrics" VALUES('tune/speedup',1.0,1798708760416,'93251a1925084ed68b4172fb91ac4908',0,0);
INSERT INTO "metrics" VALUES('tune/step_ms',3.10419709985581029334e+01,1798708760416,'93251a1925084ed68b4172fb91ac4908',0,0);
INSERT INTO "metrics" VALUES('tune/peak_memory_mb',456.138752,1798708760416,'93251a1925084ed68b4172fb91ac4908',0,0);
INSERT INTO "metrics" VALUES('tune/output_error',0.0,1798708760416,'93251a1925084ed68b4172fb91ac4908',0,0);
INSERT INTO "metrics" VALUES('tune/batch_size',2.0,1798708760416,'93251a1925084ed68b4172fb91ac4908',0,0);
INSERT INTO "metrics" VALUES('tune/images_per_s',6.44288985416840915849e+01,1798708760416,'93251a1925084ed68b4172fb91ac4908',0,0);
INSERT INTO "metrics" VALUES('tune/speedup',9.21279005466072248992e+02,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('tune/step_ms',3.41257615905275896173e-02,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('tune/peak_memory_mb',503.21408,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('tune/output_error',1.41353061325252037311e-08,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('tune/batch_size',2.0,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('tune/images_per_s',5.86067506418713091978e+04,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('engine/cache_hits',0.0,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('engine/cache_misses',2.0,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('engine/export_seconds',3.90322312900025281123e+00,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('engine/model_mb',0.005523,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('engine/setup_seconds',4.36080830004357267171e-02,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('engine/output_error',1.41353061325252037311e-08,1798708766079,'5f71b67d53bb47028b83b8184cb7de7d',0,0);
INSERT INTO "metrics" VALUES('tune/speedup',4.37096598671220760946e+02,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('tune/step_ms',4.9347530223240655689e-02,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('tune/peak_memory_mb',526.999552,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('tune/output_error',9.99517082045636284619e-09,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('tune/batch_size',2.0,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('tune/images_per_s',4.05288773511522667841e+04,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('engine/cache_hits',1.0,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('engine/cache_misses',2.0,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('engine/export_seconds',1.68774707999546080827e-01,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('engine/model_mb',0.011667,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('engine/setup_seconds',1.95809892000397667288e-01,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('engine/output_error',9.99517082045636284619e-09,1798708768544,'2e7f0a157e9947f7b14fdee5b53c3580',0,0);
INSERT INTO "metrics" VALUES('tune/speedup',4.50668289809448285865e+00,1798708770976,'5d2689b9cb2841f59012e07740a4c05c',0,0);
INSERT INTO "metrics" VALUES('tune/step_ms',5.99805649987198741257e+00,1798708770976,'5d2689b9cb2841f59012e07740a4c05c',0,0);
INSERT INTO "metrics" VALUES('tune/peak_memory_mb',457.560064,1798708770976,'5d2689b9cb2841f59012e07740a4c05c',0,0);
INSERT INTO "metrics" VALUES('tune/output_error',1.01636684657128495315e-07,1798708770976,'5d2689b9cb2841f59012e07740a4c05c',0,0);
INSERT INTO "metrics" VALUES('tune/batch_size',2.0,1798708770976,'5d2689b9cb2841f59012e07740a4c05c',0,0);
INSERT INTO "metrics" VALUES('tune/images_per_s',3.33441340548006621698e+02,1798708770976,'5d2689b9cb2841f59012e07740a4c05c',0,0);
INSERT INTO "metrics" VALUES('ab/pairs',8.0,1798708799936,'f036e9445185471e92a44240b003653c',0,0);
INSERT INTO "metrics" VALUES('ab/ratio',7.74003644881960111041e-04,1798708799936,'f036e9445185471e92a44240b003653c',0,0);
INSERT INTO "metrics" VALUES('ab/ratio_low',6.4765787993651313583e-04,1798708799936,'f036e9445185471e92a44240b003653c',0,0);
INSERT INTO "metrics" VALUES('ab/ratio_high',9.24997071523756637587e-04,1798708799936,'f036e9445185471e92a44240b003653c',0,0);
INSERT INTO "metrics" VALUES('ab/test/images_per_s/ratio',7.74003644881960111041e-04,1798708799936,'f036e9445185471e92a44240b003653c',0,0);
INSERT INTO "metrics" VALUES('ab/test/images_per_s/ratio_low',6.4765787993651313583e-04,1798708799936,'f036e9445185471e92a44240b003653c',0,0);
INSERT INTO "metrics" VALUES('ab/test/images_per_s/ratio_high',9.24997071523756637587e-04,1798708799936,'f036e9445185471e92a44240b003653c',0,0);
INSERT INTO "metrics" VALUES('tune/confirmed_speedup',1.29198357993844547306e+03,1798708800220,'c3ea9690997a4c4d9917faa68f0de576',0,0);
INSERT INTO "metrics" VALUES('tune/confirmed_speedup_low',1.08108450370841751469e+03,1798708800220,'c3ea9690997a4c4d9917faa68f0de576',0,0);
INSERT INTO "metrics" VALUES('tune/confirmed_speedup_high',1.54402506474255415015e+03,1798708800220,'c3ea9690997a4c4d9917faa68f0de576',0,0);
INSERT INTO "metrics" VALUES('tune/trials',4.0,1798708800220,'c3ea9690997a4c4d9917faa68f0de576',0,0);
INSERT INTO "metrics" VALUES('tune/seconds',4.72578220810009952401e+01,1798708800220,'c3ea9690997a4c4d9917faa68f0de576',0,0);
INSERT INTO "metrics" VALUES('model/build_seconds',3.3349257999361725524e-02,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/warmup_seconds',1.00819925000905641354e-01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/warmup_iterations',3.0,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/first_step_seconds',3.44611849995999364182e-02,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/cpu_wait_share',2.99630831055868428192e-02,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/cpu_steal_share',0.0,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/peak_memory_mb',465.276928,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s',5.98677431756264581946e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_low',5.91276043425061459402e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_high',6.06171468098220742612e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s',5.98677431756264581946e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s_low',5.91276043425061459402e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s_high',6.06171468098220742612e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/seconds',2.0044182999845361337e-01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/images',12.0,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/iterations',6.0,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/batch_size',2.0,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/step_ms',3.34069716664089355617e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/wall_seconds',2.00457389999428414739e-01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_image',9.64985e-05,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_s',0.00577714741483319,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/loss',0.670584519704183,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/warmup_seconds',9.39118750011402880772e-02,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/warmup_iterations',3.0,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/first_step_seconds',3.13123380001343321055e-02,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/cpu_wait_share',0.0,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/cpu_steal_share',0.0,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/peak_memory_mb',469.487616,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s',6.39023500523983187813e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_low',6.37219647249332865612e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_high',6.40832460180162257748e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s',6.39023500523983187813e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s_low',6.37219647249332865612e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s_high',6.40832460180162257748e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/seconds',1.87786520998997730202e-01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/images',12.0,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/iterations',6.0,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/batch_size',2.0,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/step_ms',3.12977534998329574031e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/wall_seconds',1.87808983999275369569e-01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_image',4.4704e-05,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_s',2.85669065674241419439e-03,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.33444089992553927004e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.32789069998398190364e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',1,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',33.8410610002029,1798708814546,'0597791f49cd411a8ae5fd3979a00478',2,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.36515449998842086642e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',3,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.29706089996761875227e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',4,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',3.33552989995951065793e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',5,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.12393399999564280733e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',0,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.13289089990576030686e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',1,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.12626740014820825308e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',2,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.13739429984707385301e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',3,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.13715490010508801788e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',4,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',3.12101059989799978211e+01,1798708814546,'0597791f49cd411a8ae5fd3979a00478',5,0);
INSERT INTO "metrics" VALUES('model/build_seconds',3.3228632000827929005e-02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/warmup_seconds',2.64368520001880824565e-02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/warmup_iterations',3.0,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/first_step_seconds',9.57911899968166835606e-03,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/cpu_wait_share',0.0,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/cpu_steal_share',0.0,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/peak_memory_mb',467.02592,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s',2.5076763630606197352e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_low',2.36917110595113967965e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/images_per_s_high',2.65427884294931402562e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s',2.5076763630606197352e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s_low',2.36917110595113967965e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/samples_per_s_high',2.65427884294931402562e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/seconds',4.78530649997992441058e-02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/images',12.0,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/iterations',6.0,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/batch_size',2.0,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/step_ms',7.97551083329987342551e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/wall_seconds',4.78666910003084922209e-02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_image',9.64985e-05,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/gflop_per_s',2.41987007520805229299e-02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/loss',0.670584519704183,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/warmup_seconds',1.89031090012576896697e-02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/warmup_iterations',3.0,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/first_step_seconds',6.37726300010399427264e-03,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/cpu_wait_share',1.67133094013025319812e-02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/cpu_steal_share',0.0,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/peak_memory_mb',471.171072,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s',3.25756756025875404258e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_low',3.19992523384297953724e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/images_per_s_high',3.31624823524576413553e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s',3.25756756025875404258e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s_low',3.19992523384297953724e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/samples_per_s_high',3.31624823524576413553e+02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/seconds',0.036837301999185,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/images',12.0,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/iterations',6.0,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/batch_size',2.0,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/step_ms',6.13955033319750054232e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/wall_seconds',3.6935796000761911273e-02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_image',4.4704e-05,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/gflop_per_s',1.45626300213807340078e-02,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',8.22667200009164,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',8.19183699968562,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',1,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',8.35543299945129547268e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',2,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',7.94895100079884286969e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',3,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',7.58584999857703223824e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',4,0);
INSERT INTO "metrics" VALUES('train/iteration_ms',7.54432200119481422007e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',5,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',6.22702100008609704673e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',0,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',6.19993999862344935536e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',1,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',6.16843200077710207551e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',2,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',6.17573499948775861412e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',3,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',6.00278000092657748609e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',4,0);
INSERT INTO "metrics" VALUES('test/iteration_ms',6.06339399928401689976e+00,1798708815806,'c2db751e62c840cdbc0c053c0a7afa27',5,0);
INSERT INTO "metrics" VALUES('sweep/jobs',2.0,1798708815806,'81bc23d9f8a54bf4a16e0981005c2213',0,0);
INSERT INTO "metrics" VALUES('sweep/ok',2.0,1798708815806,'81bc23d9f8a54bf4a16e0981005c2213',0,0);
INSERT INTO "metrics" VALUES('sweep/skipped',0.0,1798708815806,'81bc23d9f8a54bf4a16e0981005c2213',0,0);
INSERT INTO "metrics" VALUES('model/build_seconds',4.50552380007138708606e-02,1798708833315,'a6e5cf062be4415abd57fe7cd24f2922',0,0);
INSERT INTO "metrics" VALUES('memory/batch_size',8.0,1798708833315,'a6e5cf062be4415abd57fe7cd24f2922',0,0);
INSERT INTO "metrics" VALUES('memory/process_peak_mb',468.197376,1798708833315,'a6e5cf062be4415abd57fe7cd24f2922',0,0);
INSERT INTO "metrics" VALUES('memory/peak_mb',0.101096,1798708833315,'a6e5cf062be4415abd57fe7cd24f2922',0,0);
INSERT INTO "metrics" VALUES('memory/parameters_mb',0.00056,1798708833315,'a6e5cf062be4415abd57fe7cd24f2922',0,0);
INSERT INTO "metrics" VALUES('memory/gradients_mb',7.2e-05,1798708833315,'a6e5cf062be4415abd57fe7cd24f2922',0,0);
INSERT INTO "metrics" VALUES('memory/optimizer_mb',0.00052,1798708833315,'a6e5cf062be4415abd57fe7cd24f2922',0,0);
INSERT INTO "metrics" VALUES('memory/activations_mb',0.049764,1798708833315,'a6e5cf062be4415abd57fe7cd24f2922',0,0);
INSERT INTO "metrics" VALUES('memory/temporaries_mb',0.05018,1798708833315,'a6e5cf062be4415abd57fe7cd24f2922',0,0);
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
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.weights','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.class_names','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.labels','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.loss','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.name','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.crop_share','0.875','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.inputs','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.unit','auto','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.kind','custom','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.target','mine.Net','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('dataset.loader','fast','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('dataset.workers','auto','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('dataset.prefetch','2','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('dataset.kind','lmdb','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('dataset.path','/samples/lmdb','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('dataset.split','auto','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('dataset.mean_file','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('dataset.mean_values','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('benchmark.kind','standard','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('benchmark.iterations','6','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('benchmark.images','12','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('gpu','cpu','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('batch_size','2','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('precision','fp32','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('cudnn.enabled','true','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('cudnn.benchmark','true','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('cudnn.deterministic','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('channels_last','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('compile','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('cuda_graphs','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('fused_optimizer','auto','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('flush_denormals','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('threads','1','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('seed','0','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('budget_s','30.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('warmup.iterations','3','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('warmup.seconds','0.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('repeats','1','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('timeout_s','3600.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('roofline.refresh','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('tracking.uri','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('tracking.experiment','runner','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('world_size','auto','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('fold_batch_norm','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('freeze','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('resume','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('fail_fast','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('gpu_pool','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('ranking','true','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('weights_dtype','fp32','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('engine','torch','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('provider','auto','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('quantize','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('calibration_samples','64','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('memory_limit_gb','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('accumulate','1','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('checkpointing','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('sharding','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.weights','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.class_names','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.labels','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.loss','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.name','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.crop_share','0.875','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.inputs','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.unit','auto','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.kind','custom','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.target','mine.Net','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('dataset.kind','synthetic','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('benchmark.kind','standard','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('benchmark.iterations','6','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('benchmark.images','12','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('gpu','cpu','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('batch_size','2','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('precision','fp32','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('cudnn.enabled','true','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('cudnn.benchmark','true','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('cudnn.deterministic','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('channels_last','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('compile','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('cuda_graphs','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('fused_optimizer','auto','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('flush_denormals','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('threads','1','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('seed','0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('budget_s','2.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('warmup.iterations','3','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('warmup.seconds','0.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('repeats','1','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('timeout_s','3600.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('roofline.refresh','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('tracking.uri','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('tracking.experiment','runner','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('world_size','1','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('fold_batch_norm','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('freeze','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('resume','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('fail_fast','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('gpu_pool','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('ranking','true','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('weights_dtype','fp32','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('engine','torch','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('provider','auto','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('quantize','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('calibration_samples','64','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('memory_limit_gb','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('accumulate','1','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('checkpointing','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('sharding','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.weights','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.class_names','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.labels','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.loss','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.name','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.crop_share','0.875','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.inputs','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.unit','auto','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.kind','custom','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.target','mine.Net','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('dataset.kind','synthetic','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('benchmark.kind','standard','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('benchmark.iterations','6','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('benchmark.images','12','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('gpu','cpu','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('batch_size','2','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('precision','fp32','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('cudnn.enabled','true','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('cudnn.benchmark','true','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('cudnn.deterministic','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('channels_last','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('compile','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('cuda_graphs','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('fused_optimizer','auto','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('flush_denormals','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('threads','1','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('seed','0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('budget_s','2.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('warmup.iterations','3','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('warmup.seconds','0.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('repeats','1','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('timeout_s','3600.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('roofline.refresh','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('tracking.uri','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('tracking.experiment','runner','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('world_size','2','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('fold_batch_norm','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('freeze','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('resume','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('fail_fast','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('gpu_pool','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('ranking','true','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('weights_dtype','fp32','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('engine','torch','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('provider','auto','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('quantize','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('calibration_samples','64','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('memory_limit_gb','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('accumulate','1','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('checkpointing','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('sharding','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "params" VALUES('model.inputs','null','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('seed','0','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('batch_size','2','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.class_names','null','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('timeout_s','3600.0','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('cudnn.deterministic','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('channels_last','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('calibration_samples','64','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.crop_share','0.875','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('accumulate','1','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.labels','null','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('warmup.iterations','3','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('fused_optimizer','auto','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('weights_dtype','fp32','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('checkpointing','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('warmup.seconds','0.0','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('ranking','true','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.name','null','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.target','mine.Net','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('benchmark.images','12','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('cudnn.benchmark','true','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('resume','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('fold_batch_norm','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('budget_s','2.0','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('quantize','null','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.weights','null','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('tracking.uri','null','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('sharding','null','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('roofline.refresh','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('cudnn.enabled','true','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.kind','custom','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('compile','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('cuda_graphs','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('threads','1','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('freeze','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('fail_fast','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.loss','null','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('precision','fp32','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('gpu','cpu','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('benchmark.iterations','6','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('dataset.kind','synthetic','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('repeats','1','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.unit','auto','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('memory_limit_gb','null','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('gpu_pool','null','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('tracking.experiment','runner','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('benchmark.kind','standard','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('flush_denormals','false','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('provider','auto','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('engine','torch','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "params" VALUES('ab.budget_s','1.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('ab.width','0.01','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('ab.a','channels_last=false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('ab.b','channels_last=true','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('tracking.uri','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('tracking.experiment','runner','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.builder','runner.models.custom.build','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.weights','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.input_size','[3, 16, 16]','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.protocol.batch_size','256','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.protocol.test_batch_size','256','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.protocol.cpu_batch_size','8','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.protocol.train_iterations','20','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.protocol.test_images','50000','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.optimizer.lr','0.01','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.optimizer.momentum','0.9','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.optimizer.weight_decay','0.0005','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.optimizer.caffe_biases','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.optimizer.name','sgd','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.class_names','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.labels','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.loss','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.name','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.mean','[0.485, 0.456, 0.406]','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.std','[0.229, 0.224, 0.225]','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.crop_share','0.875','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.inputs','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.unit','auto','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.kind','custom','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.model.target','mine.Net','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.dataset.kind','synthetic','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.benchmark.kind','train','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.benchmark.iterations','20','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.gpu','cpu','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.batch_size','auto','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.precision','fp32','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.cudnn.enabled','true','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.cudnn.benchmark','true','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.cudnn.deterministic','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.channels_last','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.compile','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.cuda_graphs','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.fused_optimizer','auto','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.flush_denormals','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.threads','1','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.seed','0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.budget_s','30.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.warmup.iterations','3','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.warmup.seconds','0.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.warmup.limit_s','10.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.repeats','1','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.timeout_s','3600.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.roofline.cache','/samples/outputs/roofline','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.roofline.refresh','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.tracking.uri','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.tracking.experiment','runner','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.world_size','auto','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.fold_batch_norm','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.freeze','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.resume','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.fail_fast','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.gpu_pool','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.ranking','true','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.weights_dtype','fp32','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.engine','torch','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.provider','auto','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.quantize','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.calibration_samples','64','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.engine_cache','/samples/outputs/engines','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.memory_limit_gb','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.accumulate','1','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.checkpointing','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('a.sharding','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.builder','runner.models.custom.build','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.weights','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.input_size','[3, 16, 16]','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.protocol.batch_size','256','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.protocol.test_batch_size','256','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.protocol.cpu_batch_size','8','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.protocol.train_iterations','20','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.protocol.test_images','50000','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.optimizer.lr','0.01','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.optimizer.momentum','0.9','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.optimizer.weight_decay','0.0005','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.optimizer.caffe_biases','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.optimizer.name','sgd','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.class_names','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.labels','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.loss','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.name','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.mean','[0.485, 0.456, 0.406]','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.std','[0.229, 0.224, 0.225]','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.crop_share','0.875','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.inputs','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.unit','auto','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.kind','custom','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.model.target','mine.Net','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.dataset.kind','synthetic','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.benchmark.kind','train','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.benchmark.iterations','20','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.gpu','cpu','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.batch_size','auto','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.precision','fp32','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.cudnn.enabled','true','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.cudnn.benchmark','true','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.cudnn.deterministic','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.channels_last','true','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.compile','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.cuda_graphs','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.fused_optimizer','auto','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.flush_denormals','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.threads','1','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.seed','0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.budget_s','30.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.warmup.iterations','3','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.warmup.seconds','0.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.warmup.limit_s','10.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.repeats','1','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.timeout_s','3600.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.roofline.cache','/samples/outputs/roofline','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.roofline.refresh','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.tracking.uri','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.tracking.experiment','runner','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.world_size','auto','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.fold_batch_norm','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.freeze','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.resume','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.fail_fast','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.gpu_pool','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.ranking','true','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.weights_dtype','fp32','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.engine','torch','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.provider','auto','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.quantize','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.calibration_samples','64','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.engine_cache','/samples/outputs/engines','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.memory_limit_gb','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.accumulate','1','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.checkpointing','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('b.sharding','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.weights','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.class_names','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.labels','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.loss','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.name','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.crop_share','0.875','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.inputs','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.unit','auto','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.kind','custom','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.target','mine.Net','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('dataset.kind','synthetic','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('benchmark.kind','test','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('benchmark.images','auto','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('gpu','cpu','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('batch_size','2','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('precision','fp32','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('cudnn.enabled','true','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('cudnn.benchmark','true','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('cudnn.deterministic','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('channels_last','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('compile','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('cuda_graphs','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('fused_optimizer','auto','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('flush_denormals','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('threads','1','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('seed','0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('budget_s','30.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('warmup.iterations','3','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('warmup.seconds','0.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('repeats','1','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('timeout_s','3600.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('roofline.refresh','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('tracking.uri','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('tracking.experiment','runner','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('world_size','auto','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('fold_batch_norm','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('freeze','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('resume','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('fail_fast','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('gpu_pool','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('ranking','true','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('weights_dtype','fp32','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('engine','torch','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('provider','auto','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('quantize','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('calibration_samples','64','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('memory_limit_gb','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('accumulate','1','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('checkpointing','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('sharding','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.weights','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.class_names','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.labels','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.loss','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.name','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.crop_share','0.875','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.inputs','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.unit','auto','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.kind','custom','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.target','mine.Net','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('dataset.kind','synthetic','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('benchmark.kind','test','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('benchmark.images','auto','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('gpu','cpu','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('batch_size','2','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('precision','fp32','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('cudnn.enabled','true','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('cudnn.benchmark','true','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('cudnn.deterministic','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('channels_last','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('compile','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('cuda_graphs','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('fused_optimizer','auto','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('flush_denormals','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('threads','1','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('seed','0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('budget_s','30.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('warmup.iterations','3','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('warmup.seconds','0.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('repeats','1','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('timeout_s','3600.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('roofline.refresh','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('tracking.uri','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('tracking.experiment','runner','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('world_size','auto','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('fold_batch_norm','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('freeze','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('resume','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('fail_fast','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('gpu_pool','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('ranking','true','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('weights_dtype','fp32','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('engine','onnxruntime','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('provider','auto','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('quantize','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('calibration_samples','64','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('memory_limit_gb','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('accumulate','1','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('checkpointing','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('sharding','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.weights','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.class_names','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.labels','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.loss','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.name','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.crop_share','0.875','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.inputs','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.unit','auto','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.kind','custom','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.target','mine.Net','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('dataset.kind','synthetic','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('benchmark.kind','test','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('benchmark.images','auto','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('gpu','cpu','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('batch_size','2','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('precision','fp32','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('cudnn.enabled','true','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('cudnn.benchmark','true','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('cudnn.deterministic','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('channels_last','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('compile','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('cuda_graphs','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('fused_optimizer','auto','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('flush_denormals','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('threads','1','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('seed','0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('budget_s','30.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('warmup.iterations','3','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('warmup.seconds','0.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('repeats','1','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('timeout_s','3600.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('roofline.refresh','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('tracking.uri','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('tracking.experiment','runner','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('world_size','auto','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('fold_batch_norm','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('freeze','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('resume','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('fail_fast','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('gpu_pool','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('ranking','true','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('weights_dtype','fp32','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('engine','openvino','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('provider','auto','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('quantize','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('calibration_samples','64','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('memory_limit_gb','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('accumulate','1','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('checkpointing','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('sharding','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.weights','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.class_names','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.labels','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.loss','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.name','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.crop_share','0.875','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.inputs','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.unit','auto','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.kind','custom','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('model.target','mine.Net','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('dataset.kind','synthetic','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('benchmark.kind','test','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('benchmark.images','auto','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('gpu','cpu','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('batch_size','2','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('precision','fp32','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('cudnn.enabled','true','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('cudnn.benchmark','true','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('cudnn.deterministic','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('channels_last','true','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('compile','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('cuda_graphs','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('fused_optimizer','auto','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('flush_denormals','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('threads','1','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('seed','0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('budget_s','30.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('warmup.iterations','3','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('warmup.seconds','0.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('repeats','1','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('timeout_s','3600.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('roofline.refresh','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('tracking.uri','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('tracking.experiment','runner','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('world_size','auto','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('fold_batch_norm','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('freeze','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('resume','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('fail_fast','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('gpu_pool','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('ranking','true','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('weights_dtype','fp32','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('engine','torch','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('provider','auto','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('quantize','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('calibration_samples','64','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('memory_limit_gb','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('accumulate','1','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('checkpointing','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('sharding','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "params" VALUES('ab.budget_s','31.846270801999708','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('ab.width','0.03','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('ab.a','the default','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('ab.b','engine=onnxruntime','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('tracking.uri','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('tracking.experiment','runner','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.builder','runner.models.custom.build','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.weights','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.input_size','[3, 16, 16]','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.protocol.batch_size','256','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.protocol.test_batch_size','256','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.protocol.cpu_batch_size','8','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.protocol.train_iterations','20','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.protocol.test_images','50000','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.optimizer.lr','0.01','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.optimizer.momentum','0.9','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.optimizer.weight_decay','0.0005','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.optimizer.caffe_biases','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.optimizer.name','sgd','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.class_names','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.labels','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.loss','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.name','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.mean','[0.485, 0.456, 0.406]','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.std','[0.229, 0.224, 0.225]','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.crop_share','0.875','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.inputs','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.unit','auto','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.kind','custom','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.model.target','mine.Net','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.dataset.kind','synthetic','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.benchmark.kind','test','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.benchmark.images','auto','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.gpu','cpu','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.batch_size','2','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.precision','fp32','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.cudnn.enabled','true','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.cudnn.benchmark','true','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.cudnn.deterministic','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.channels_last','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.compile','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.cuda_graphs','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.fused_optimizer','auto','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.flush_denormals','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.threads','1','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.seed','0','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.budget_s','30.0','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.warmup.iterations','3','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.warmup.seconds','0.0','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.warmup.limit_s','10.0','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.repeats','1','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.timeout_s','3600.0','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.roofline.cache','/samples/outputs/roofline','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.roofline.refresh','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.tracking.uri','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.tracking.experiment','runner','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.world_size','auto','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.fold_batch_norm','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.freeze','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.resume','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.fail_fast','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.gpu_pool','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.ranking','true','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.weights_dtype','fp32','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.engine','torch','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.provider','auto','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.quantize','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.calibration_samples','64','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.engine_cache','/samples/outputs/engines','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.memory_limit_gb','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.accumulate','1','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.checkpointing','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('a.sharding','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.builder','runner.models.custom.build','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.weights','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.input_size','[3, 16, 16]','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.protocol.batch_size','256','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.protocol.test_batch_size','256','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.protocol.cpu_batch_size','8','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.protocol.train_iterations','20','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.protocol.test_images','50000','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.optimizer.lr','0.01','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.optimizer.momentum','0.9','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.optimizer.weight_decay','0.0005','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.optimizer.caffe_biases','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.optimizer.name','sgd','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.class_names','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.labels','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.loss','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.name','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.mean','[0.485, 0.456, 0.406]','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.std','[0.229, 0.224, 0.225]','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.crop_share','0.875','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.inputs','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.unit','auto','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.kind','custom','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.model.target','mine.Net','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.dataset.kind','synthetic','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.benchmark.kind','test','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.benchmark.images','auto','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.gpu','cpu','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.batch_size','2','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.precision','fp32','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.cudnn.enabled','true','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.cudnn.benchmark','true','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.cudnn.deterministic','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.channels_last','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.compile','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.cuda_graphs','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.fused_optimizer','auto','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.flush_denormals','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.threads','1','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.seed','0','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.budget_s','30.0','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.warmup.iterations','3','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.warmup.seconds','0.0','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.warmup.limit_s','10.0','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.repeats','1','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.timeout_s','3600.0','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.roofline.cache','/samples/outputs/roofline','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.roofline.refresh','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.tracking.uri','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.tracking.experiment','runner','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.world_size','auto','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.fold_batch_norm','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.freeze','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.resume','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.fail_fast','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.gpu_pool','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.ranking','true','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.weights_dtype','fp32','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.engine','onnxruntime','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.provider','auto','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.quantize','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.calibration_samples','64','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.engine_cache','/samples/outputs/engines','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.memory_limit_gb','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.accumulate','1','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.checkpointing','false','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('b.sharding','null','f036e9445185471e92a44240b003653c');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.weights','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.class_names','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.labels','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.loss','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.name','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.crop_share','0.875','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.inputs','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.unit','auto','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.kind','custom','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.target','mine.Net','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('dataset.kind','synthetic','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('benchmark.kind','test','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('benchmark.images','auto','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('gpu','cpu','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('batch_size','2','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('precision','fp32','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('cudnn.enabled','true','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('cudnn.benchmark','true','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('cudnn.deterministic','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('channels_last','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('compile','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('cuda_graphs','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('fused_optimizer','auto','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('flush_denormals','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('threads','1','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('seed','0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('budget_s','30.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('warmup.iterations','3','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('warmup.seconds','0.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('repeats','1','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('timeout_s','3600.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('roofline.refresh','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('tracking.uri','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('tracking.experiment','runner','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('world_size','auto','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('fold_batch_norm','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('freeze','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('resume','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('fail_fast','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('gpu_pool','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('ranking','true','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('weights_dtype','fp32','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('engine','torch','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('provider','auto','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('quantize','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('calibration_samples','64','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('memory_limit_gb','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('accumulate','1','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('checkpointing','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('sharding','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('tune.budget_s','60.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('tune.tolerance','0.02','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('tune.latency_ms','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('tune.memory_mb','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('tune.p99_ms','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('tune.accuracy_drop','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.weights','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.class_names','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.labels','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.loss','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.name','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.crop_share','0.875','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.inputs','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.unit','auto','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.kind','custom','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.target','mine.Net','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('dataset.kind','synthetic','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('benchmark.kind','standard','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('benchmark.iterations','6','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('benchmark.images','12','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('gpu','cpu','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('batch_size','2','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('precision','fp32','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('cudnn.enabled','true','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('cudnn.benchmark','true','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('cudnn.deterministic','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('channels_last','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('compile','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('cuda_graphs','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('fused_optimizer','auto','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('flush_denormals','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('threads','1','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('seed','0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('budget_s','30.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('warmup.iterations','3','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('warmup.seconds','0.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('repeats','1','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('timeout_s','3600.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('roofline.refresh','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('tracking.uri','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('tracking.experiment','runner','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('world_size','auto','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('fold_batch_norm','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('freeze','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('resume','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('fail_fast','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('gpu_pool','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('ranking','true','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('weights_dtype','fp32','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('engine','torch','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('provider','auto','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('quantize','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('calibration_samples','64','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('memory_limit_gb','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('accumulate','1','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('checkpointing','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('sharding','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.weights','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.class_names','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.labels','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.loss','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.name','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.crop_share','0.875','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.inputs','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.unit','auto','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.kind','custom','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.target','mine.Net','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('dataset.kind','synthetic','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('benchmark.kind','standard','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('benchmark.iterations','6','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('benchmark.images','12','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('gpu','cpu','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('batch_size','2','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('precision','fp32','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('cudnn.enabled','true','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('cudnn.benchmark','true','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('cudnn.deterministic','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('channels_last','true','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('compile','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('cuda_graphs','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('fused_optimizer','auto','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('flush_denormals','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('threads','1','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('seed','0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('budget_s','30.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('warmup.iterations','3','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('warmup.seconds','0.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('repeats','1','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('timeout_s','3600.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('roofline.refresh','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('tracking.uri','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('tracking.experiment','runner','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('world_size','auto','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('fold_batch_norm','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('freeze','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('resume','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('fail_fast','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('gpu_pool','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('ranking','true','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('weights_dtype','fp32','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('engine','torch','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('provider','auto','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('quantize','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('calibration_samples','64','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('memory_limit_gb','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('accumulate','1','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('checkpointing','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('sharding','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "params" VALUES('model.crop_share','0.875','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.target','mine.Net','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.unit','auto','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('benchmark.kind','standard','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('precision','fp32','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.class_names','null','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('fail_fast','false','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.labels','null','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('provider','auto','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.kind','custom','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('quantize','null','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('cuda_graphs','false','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('fold_batch_norm','false','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.weights','null','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.inputs','null','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('warmup.iterations','3','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('benchmark.iterations','6','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('engine','torch','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('freeze','false','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('ranking','true','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('weights_dtype','fp32','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('accumulate','1','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('gpu','cpu','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('gpu_pool','null','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('checkpointing','false','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('world_size','auto','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('cudnn.deterministic','false','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('repeats','1','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('cudnn.enabled','true','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('resume','false','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('threads','1','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('tracking.experiment','runner','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('sharding','null','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.name','null','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('fused_optimizer','auto','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('tracking.uri','null','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('calibration_samples','64','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.loss','null','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('warmup.seconds','0.0','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('flush_denormals','false','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('memory_limit_gb','null','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('seed','0','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('benchmark.images','12','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('timeout_s','3600.0','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('compile','false','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('batch_size','2','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('cudnn.benchmark','true','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('roofline.refresh','false','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('dataset.kind','synthetic','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('budget_s','30.0','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "params" VALUES('model.builder','runner.models.custom.build','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.weights','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.input_size','[3, 16, 16]','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.protocol.batch_size','256','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.protocol.test_batch_size','256','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.protocol.cpu_batch_size','8','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.protocol.train_iterations','20','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.protocol.test_images','50000','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.optimizer.lr','0.01','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.optimizer.momentum','0.9','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.optimizer.weight_decay','0.0005','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.optimizer.caffe_biases','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.optimizer.name','sgd','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.class_names','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.labels','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.loss','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.name','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.mean','[0.485, 0.456, 0.406]','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.std','[0.229, 0.224, 0.225]','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.crop_share','0.875','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.inputs','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.unit','auto','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.kind','custom','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('model.target','mine.Net','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('dataset.kind','synthetic','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('benchmark.kind','memory','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('benchmark.backward','true','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('benchmark.predict','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('benchmark.limit_gb','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('benchmark.top','15','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('gpu','cpu','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('batch_size','auto','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('precision','fp32','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('cudnn.enabled','true','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('cudnn.benchmark','true','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('cudnn.deterministic','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('channels_last','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('compile','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('cuda_graphs','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('fused_optimizer','auto','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('flush_denormals','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('threads','1','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('seed','0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('budget_s','30.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('warmup.iterations','3','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('warmup.seconds','0.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('warmup.limit_s','10.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('repeats','1','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('timeout_s','3600.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('roofline.cache','/samples/outputs/roofline','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('roofline.refresh','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('tracking.uri','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('tracking.experiment','runner','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('world_size','auto','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('fold_batch_norm','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('freeze','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('resume','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('fail_fast','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('gpu_pool','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('ranking','true','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('weights_dtype','fp32','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('engine','torch','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('provider','auto','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('quantize','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('calibration_samples','64','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('engine_cache','/samples/outputs/engines','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('memory_limit_gb','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('accumulate','1','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('checkpointing','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "params" VALUES('sharding','null','a6e5cf062be4415abd57fe7cd24f2922');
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
	CONSTRAINT source_type CHECK (source_type IN ('NOTEBOOK', 'JOB', 'LOCAL', 'UNKNOWN', 'PROJECT')), 
	CONSTRAINT runs_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CHECK (status IN ('SCHEDULED', 'FAILED', 'FINISHED', 'RUNNING', 'KILLED'))
);
INSERT INTO "runs" VALUES('a4e46667ee9440799092056720f80c37','mine.Net standard','UNKNOWN','','','unknown','FINISHED',1798708722466,1798708724673,'','active','file:///samples/outputs/mlflow-artifacts/a4e46667ee9440799092056720f80c37/artifacts',1,NULL);
INSERT INTO "runs" VALUES('9446e0a58b6c44fdb45f4e36decce764','mine.Net standard sweep over world_size','UNKNOWN','','','unknown','FINISHED',1798708731517,1798708740448,'','active','file:///samples/outputs/mlflow-artifacts/9446e0a58b6c44fdb45f4e36decce764/artifacts',1,NULL);
INSERT INTO "runs" VALUES('21039160cb53495c84bb2e29118eb801','world_size=1','UNKNOWN','','','unknown','FINISHED',1798708731576,1798708733185,'','active','file:///samples/outputs/mlflow-artifacts/21039160cb53495c84bb2e29118eb801/artifacts',1,NULL);
INSERT INTO "runs" VALUES('c0a0a90189cb446382c1691df8103009','world_size=2','UNKNOWN','','','unknown','FINISHED',1798708733277,1798708740448,'','active','file:///samples/outputs/mlflow-artifacts/c0a0a90189cb446382c1691df8103009/artifacts',1,NULL);
INSERT INTO "runs" VALUES('9725d305a0364148a81dddbd7d5c7492','ab: channels_last=false | channels_last=true','UNKNOWN','','','unknown','FINISHED',1798708749833,1798708751805,'','active','file:///samples/outputs/mlflow-artifacts/9725d305a0364148a81dddbd7d5c7492/artifacts',1,NULL);
INSERT INTO "runs" VALUES('c3ea9690997a4c4d9917faa68f0de576','tune: mine.Net test','UNKNOWN','','','unknown','FINISHED',1798708759839,1798708800220,'','active','file:///samples/outputs/mlflow-artifacts/c3ea9690997a4c4d9917faa68f0de576/artifacts',1,NULL);
INSERT INTO "runs" VALUES('93251a1925084ed68b4172fb91ac4908','the default','UNKNOWN','','','unknown','FINISHED',1798708759839,1798708760416,'','active','file:///samples/outputs/mlflow-artifacts/93251a1925084ed68b4172fb91ac4908/artifacts',1,NULL);
INSERT INTO "runs" VALUES('5f71b67d53bb47028b83b8184cb7de7d','engine=onnxruntime','UNKNOWN','','','unknown','FINISHED',1798708760553,1798708766079,'','active','file:///samples/outputs/mlflow-artifacts/5f71b67d53bb47028b83b8184cb7de7d/artifacts',1,NULL);
INSERT INTO "runs" VALUES('2e7f0a157e9947f7b14fdee5b53c3580','engine=openvino','UNKNOWN','','','unknown','FINISHED',1798708766180,1798708768544,'','active','file:///samples/outputs/mlflow-artifacts/2e7f0a157e9947f7b14fdee5b53c3580/artifacts',1,NULL);
INSERT INTO "runs" VALUES('5d2689b9cb2841f59012e07740a4c05c','channels_last=true','UNKNOWN','','','unknown','FINISHED',1798708770454,1798708770976,'','active','file:///samples/outputs/mlflow-artifacts/5d2689b9cb2841f59012e07740a4c05c/artifacts',1,NULL);
INSERT INTO "runs" VALUES('f036e9445185471e92a44240b003653c','ab: the default | engine=onnxruntime','UNKNOWN','','','unknown','FINISHED',1798708771116,1798708799936,'','active','file:///samples/outputs/mlflow-artifacts/f036e9445185471e92a44240b003653c/artifacts',1,NULL);
INSERT INTO "runs" VALUES('81bc23d9f8a54bf4a16e0981005c2213','mine.Net standard sweep over channels_last','UNKNOWN','','','unknown','FINISHED',1798708812885,1798708815806,'','active','file:///samples/outputs/mlflow-artifacts/81bc23d9f8a54bf4a16e0981005c2213/artifacts',1,NULL);
INSERT INTO "runs" VALUES('0597791f49cd411a8ae5fd3979a00478','channels_last=false','UNKNOWN','','','unknown','FINISHED',1798708812943,1798708814546,'','active','file:///samples/outputs/mlflow-artifacts/0597791f49cd411a8ae5fd3979a00478/artifacts',1,NULL);
INSERT INTO "runs" VALUES('c2db751e62c840cdbc0c053c0a7afa27','channels_last=true','UNKNOWN','','','unknown','FINISHED',1798708814689,1798708815806,'','active','file:///samples/outputs/mlflow-artifacts/c2db751e62c840cdbc0c053c0a7afa27/artifacts',1,NULL);
INSERT INTO "runs" VALUES('a6e5cf062be4415abd57fe7cd24f2922','mine.Net memory','UNKNOWN','','','unknown','FINISHED',1798708832909,1798708833315,'','active','file:///samples/outputs/mlflow-artifacts/a6e5cf062be4415abd57fe7cd24f2922/artifacts',1,NULL);
CREATE TABLE scheduler_leases (
	lease_key VARCHAR(255) NOT NULL, 
	acquired_at BIGINT NOT NULL, 
	ttl_seconds INTEGER NOT NULL, 
	CONSTRAINT scheduler_leases_pk PRIMARY KEY (lease_key)
);
CREATE TABLE scorer_tags (
	scorer_id VARCHAR(36) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT scorer_tag_pk PRIMARY KEY (scorer_id, "key"), 
	CONSTRAINT fk_scorer_tags_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE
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
INSERT INTO "tags" VALUES('runner.id','5b1ce7d1980444af9f0dbdc999fb1488','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('runner.status','ok','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 dataset=lmdb dataset.path=lmdb batch_size=2 benchmark.iterations=6 benchmark.images=12','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('runner.warnings','near_chance','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('mlflow.note.content','train is compute-bound: the loader alone gives 2,376.2 images/s, 39.58x the 60.0 of compute alone, and 2% of the time after the first batch was spent waiting for input. Try channels_last=true; compile=true; benchmark=layers to see where the time goes.

test is compute-bound: the loader alone gives 2,633.6 images/s, 41.43x the 63.6 of compute alone, and 3% of the time after the first batch was spent waiting for input. Try channels_last=true; compile=true; benchmark=layers to see where the time goes.

test: top-1 is 0.500, where guessing gives 0.500. If the model is trained, check its class order (model.class_names), preprocessing and weights.','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.host','example','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.os','Linux','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.1','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.git','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.device','cpu','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.threads','1','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.precision','fp32','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.channels_last','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.compile','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('environment.fused_optimizer','false','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('model.name','mine.Net','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('model.parameters','130','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('model.total_parameters','130','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('model.task','classification','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('model.trained','null','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('model.optimizer','SGD','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('model.optimizer_settings.lr','0.01','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('model.optimizer_settings.momentum','0.9','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('model.optimizer_settings.weight_decay','0.0005','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('scope.train','forward, cross-entropy, backward and SGD; LMDB /samples/lmdb (encoded records; the one set for both training and testing), fast loader with 1 thread','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('scope.train/compute_images_per_s','the same step on a resident batch, with no loader','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('scope.train/loader_images_per_s','the loader alone, with no step','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('scope.test','end to end: loading, network; LMDB /samples/lmdb (encoded records; the one set for both training and testing), shuffled, fast loader with 1 thread','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('scope.test/compute_images_per_s','the same step on a resident batch, with no loader','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('scope.test/loader_images_per_s','the loader alone, with no step','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('mlflow.runName','mine.Net standard','a4e46667ee9440799092056720f80c37');
INSERT INTO "tags" VALUES('runner.id','de6ce620e0f8420f80f2fece6472a6e8','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "tags" VALUES('mlflow.runName','mine.Net standard sweep over world_size','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 benchmark.iterations=6 benchmark.images=12 world_size=1,2 budget_s=2 hydra.sweep.dir=outputs/sweep -m','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "tags" VALUES('runner.id','fe50980d14364d05bcdcdad562cce662','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('runner.status','ok','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 benchmark.iterations=6 benchmark.images=12 world_size=1 budget_s=2','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.host','example','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.os','Linux','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.32','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.git','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.device','cpu','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.threads','1','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.precision','fp32','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.channels_last','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.compile','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('environment.fused_optimizer','false','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('model.name','mine.Net','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('model.parameters','130','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('model.total_parameters','130','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('model.task','classification','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('model.trained','null','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('model.optimizer','SGD','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('model.optimizer_settings.lr','0.01','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('model.optimizer_settings.momentum','0.9','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('model.optimizer_settings.weight_decay','0.0005','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('scope.train','forward, cross-entropy, backward and SGD; synthetic data resident on the device','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('scope.test','network only; synthetic data resident on the device','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('mlflow.parentRunId','9446e0a58b6c44fdb45f4e36decce764','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('mlflow.runName','world_size=1','21039160cb53495c84bb2e29118eb801');
INSERT INTO "tags" VALUES('runner.id','e488a8bc3ec043f381a71d3044f13e06','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('runner.status','ok','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 benchmark.iterations=6 benchmark.images=12 world_size=2 budget_s=2','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('runner.warnings','contended','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('mlflow.note.content','train: 68% of the CPU time that the worker wanted went to other work (68% to other processes, 0% stolen by the host). Stop that work, or run again when the machine is quiet.','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.host','example','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.os','Linux','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.32','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.git','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.variables.GLOO_SOCKET_IFNAME','lo','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.variables.NCCL_SOCKET_IFNAME','lo','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.device','cpu','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.threads','1','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.precision','fp32','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.channels_last','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.compile','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.world_size','2','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.backend','gloo','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('environment.fused_optimizer','false','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('model.name','mine.Net','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('model.parameters','130','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('model.total_parameters','130','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('model.task','classification','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('model.trained','null','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('model.optimizer','SGD','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('model.optimizer_settings.lr','0.01','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('model.optimizer_settings.momentum','0.9','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('model.optimizer_settings.weight_decay','0.0005','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('scope.train','forward, cross-entropy, backward and SGD; synthetic data resident on the device; 2 ranks in total, timed by the slowest','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('scope.train/scaling_efficiency','against 2 times one rank alone at batch 1, on a resident batch, in alternating blocks','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('scope.train/single_images_per_s','rank 0 with the others idle, on a resident batch, in alternating blocks','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('scope.train/communication_ms','a step minus one without communication, on a resident batch, in alternating blocks','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('scope.test','network only; synthetic data resident on the device; 2 ranks in total, timed by the slowest','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('scope.test/scaling_efficiency','against 2 times one rank alone at batch 1, on a resident batch, in alternating blocks','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('scope.test/single_images_per_s','rank 0 with the others idle, on a resident batch, in alternating blocks','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('mlflow.parentRunId','9446e0a58b6c44fdb45f4e36decce764','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('mlflow.runName','world_size=2','c0a0a90189cb446382c1691df8103009');
INSERT INTO "tags" VALUES('mlflow.note.content','In train, no job is named the fastest, because other work took the CPU from some.

In test, no job is named the fastest, because other work took the CPU from some.

| train/images_per_s | speed | 95% interval |
| --- | --- | --- |
| world_size=1 | 1.00x |  |
| world_size=2 | 0.840x | 0.696 to 1.01 |

The jobs were not paired, because some have several ranks (repeats=3 has them take turns), so the intervals allow 20% for drift. Other work took the CPU from some jobs, which that does not cover, so none is named the fastest.

| test/images_per_s | speed | 95% interval |
| --- | --- | --- |
| world_size=1 | 1.00x |  |
| world_size=2 | 0.994x | 0.828 to 1.19 |

The jobs were not paired, because some have several ranks (repeats=3 has them take turns), so the intervals allow 20% for drift. Other work took the CPU from some jobs, which that does not cover, so none is named the fastest.

Command: python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=\[3,16,16\]'' threads=1 warmup.seconds=0 batch_size=2 benchmark.iterations=6 benchmark.images=12 world_size=1,2 budget_s=2 hydra.sweep.dir=outputs/sweep -m','9446e0a58b6c44fdb45f4e36decce764');
INSERT INTO "tags" VALUES('runner.id','30e6835cdd9843c7ba9d18a41b28d1d7','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('runner.status','ok','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('runner.command','python -m runner ab channels_last=false channels_last=true gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 benchmark=train --budget=1 hydra.run.dir=outputs/ab','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('mlflow.note.content','A is channels_last=false, and B is channels_last=true. B is faster on train/images_per_s: B takes 0.232x A''s time (95% confidence interval 0.200 to 0.269).

Stopped after 3 fresh pairs of processes and 12 blocks, in 2 s: the budget of 1 s had no room for another pair.

A and B both run /samples/mine.py (not in git, code hash ff653d33).','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.host','example','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.os','Linux','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.41','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.git','null','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.device','cpu','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.threads','1','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.precision','fp32','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.channels_last','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.compile','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('mlflow.runName','ab: channels_last=false | channels_last=true','9725d305a0364148a81dddbd7d5c7492');
INSERT INTO "tags" VALUES('runner.id','69a59aa1f0014cf1aef96a8949453825','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('mlflow.runName','tune: mine.Net test','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('runner.id','dd867b1d3fc8403c8e9263d42a45e31a','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('runner.status','ok','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false benchmark=test','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('mlflow.note.content','The start.','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.host','example','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.os','Linux','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.57','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.git','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.device','cpu','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.threads','1','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.precision','fp32','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.channels_last','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.compile','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('model.name','mine.Net','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('model.parameters','130','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('model.total_parameters','130','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('model.task','classification','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('model.trained','null','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('scope.tune','blocks of steps that alternated with the best setting so far; `ab` confirms only the winner','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('mlflow.parentRunId','c3ea9690997a4c4d9917faa68f0de576','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('mlflow.runName','the default','93251a1925084ed68b4172fb91ac4908');
INSERT INTO "tags" VALUES('runner.id','91c1442148734e4b881fb3d9c81d01ef','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('runner.status','ok','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false benchmark=test engine=onnxruntime','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('mlflow.note.content','Best so far.','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.host','example','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.os','Linux','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.57','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.git','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.device','cpu','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.threads','1','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.precision','fp32','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.channels_last','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.compile','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.engine','onnxruntime','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.engine_files','["/samples/outputs/engines/export-b67c4a5e1344168351235df1/model.onnx"]','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('environment.provider','CPUExecutionProvider','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('model.name','mine.Net','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('model.parameters','130','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('model.total_parameters','130','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('model.task','classification','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('model.trained','null','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('scope.tune','blocks of steps that alternated with the best setting so far; `ab` confirms only the winner','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('scope.engine/output_error','relative L2 distance from eager PyTorch in fp32, on the first batch','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('mlflow.parentRunId','c3ea9690997a4c4d9917faa68f0de576','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('mlflow.runName','engine=onnxruntime','5f71b67d53bb47028b83b8184cb7de7d');
INSERT INTO "tags" VALUES('runner.id','88722a59bf3846a7addff39d7f7c79e5','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('runner.status','ok','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false benchmark=test engine=openvino','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('mlflow.note.content','No faster.','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.host','example','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.os','Linux','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.61','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.git','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.device','cpu','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.threads','1','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.precision','fp32','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.channels_last','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.compile','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.engine','openvino','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('environment.engine_files','["/samples/outputs/engines/export-ef6b3d5a91aea8f049e6e5dd/model.xml", "/samples/outputs/engines/export-ef6b3d5a91aea8f049e6e5dd/model.bin"]','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('model.name','mine.Net','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('model.parameters','130','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('model.total_parameters','130','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('model.task','classification','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('model.trained','null','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('scope.tune','blocks of steps that alternated with the best setting so far; `ab` confirms only the winner','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('scope.engine/output_error','relative L2 distance from eager PyTorch in fp32, on the first batch','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('mlflow.parentRunId','c3ea9690997a4c4d9917faa68f0de576','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('mlflow.runName','engine=openvino','2e7f0a157e9947f7b14fdee5b53c3580');
INSERT INTO "tags" VALUES('runner.id','9417ea1f8e5f4d5fa572b7923561e427','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('runner.status','ok','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false benchmark=test channels_last=true','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('mlflow.note.content','No faster.','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.host','example','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.os','Linux','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.72','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.git','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.device','cpu','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.threads','1','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.precision','fp32','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.channels_last','true','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.compile','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('model.name','mine.Net','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('model.parameters','130','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('model.total_parameters','130','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('model.task','classification','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('model.trained','null','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('scope.tune','blocks of steps that alternated with the best setting so far; `ab` confirms only the winner','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('mlflow.parentRunId','c3ea9690997a4c4d9917faa68f0de576','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('mlflow.runName','channels_last=true','5d2689b9cb2841f59012e07740a4c05c');
INSERT INTO "tags" VALUES('runner.id','b3831c32d8d54a6e99766b6aae90048f','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('runner.status','ok','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('runner.command','python -m runner ab ''gpu=cpu model=custom model.target=mine.Net ''"''"''model.input_size=[3,16,16]''"''"'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false benchmark=test'' ''gpu=cpu model=custom model.target=mine.Net ''"''"''model.input_size=[3,16,16]''"''"'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false benchmark=test engine=onnxruntime''','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('mlflow.note.content','A is the default, and B is engine=onnxruntime. B is faster on test/images_per_s: B takes 0.001x A''s time (95% confidence interval 0.001 to 0.001). B is also worse on test/peak_memory_mb, which went from 455.9 to 503.1 MB. To judge by it, pass --metric test/peak_memory_mb.

Stopped after 8 fresh pairs of processes and 528 blocks, in 29 s: the budget of 31.85 s had no room for another pair.

A and B both run /samples/mine.py (not in git, code hash ff653d33).

test/images_per_s: stalls hit both sides at random, so the ratio leaves them out (trimmed mean). With them, it is 0.001 (95% confidence interval 0.001 to 0.001).

B''s output error is 1.4e-08.','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.host','example','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.os','Linux','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.72','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.git','null','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.device','cpu','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.threads','1','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.precision','fp32','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.channels_last','false','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.compile','false','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('mlflow.parentRunId','c3ea9690997a4c4d9917faa68f0de576','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('mlflow.runName','ab: the default | engine=onnxruntime','f036e9445185471e92a44240b003653c');
INSERT INTO "tags" VALUES('runner.status','ok','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('runner.command','python -m runner tune gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 compile=false precision=fp32 fold_batch_norm=false --budget=60 hydra.run.dir=outputs/tune','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('mlflow.note.content','int8 was not tried. To allow it, pass --max-accuracy-drop and a dataset with labels.

By \`ab\`, engine=onnxruntime runs at 1291.98x the speed of the default (95% confidence interval 1081.08 to 1544.03).','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.host','example','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.os','Linux','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.57','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.git','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.device','cpu','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.threads','1','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.precision','fp32','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.channels_last','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.compile','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('model.name','mine.Net','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('model.parameters','130','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('model.total_parameters','130','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('model.task','classification','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('model.trained','null','c3ea9690997a4c4d9917faa68f0de576');
INSERT INTO "tags" VALUES('runner.id','bf8ea523f7354dde99bf3246dc996e51','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "tags" VALUES('mlflow.runName','mine.Net standard sweep over channels_last','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 benchmark.iterations=6 benchmark.images=12 channels_last=false,true hydra.sweep.dir=outputs/ranked -m','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "tags" VALUES('runner.id','ae5f6fdc7f6142feaea4da9358491c30','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('runner.status','ok','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 benchmark.iterations=6 benchmark.images=12 channels_last=false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.host','example','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.os','Linux','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.35','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.git','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.device','cpu','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.threads','1','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.precision','fp32','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.channels_last','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.compile','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('environment.fused_optimizer','false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('model.name','mine.Net','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('model.parameters','130','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('model.total_parameters','130','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('model.task','classification','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('model.trained','null','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('model.optimizer','SGD','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('model.optimizer_settings.lr','0.01','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('model.optimizer_settings.momentum','0.9','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('model.optimizer_settings.weight_decay','0.0005','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('scope.train','forward, cross-entropy, backward and SGD; synthetic data resident on the device','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('scope.test','network only; synthetic data resident on the device','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('mlflow.parentRunId','81bc23d9f8a54bf4a16e0981005c2213','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('mlflow.runName','channels_last=false','0597791f49cd411a8ae5fd3979a00478');
INSERT INTO "tags" VALUES('runner.id','4aec9f04b6f74f65aa29e8e769ec3a7f','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('runner.status','ok','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 batch_size=2 benchmark.iterations=6 benchmark.images=12 channels_last=true','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.host','example','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.os','Linux','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.32','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.git','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.device','cpu','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.threads','1','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.precision','fp32','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.channels_last','true','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.compile','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('environment.fused_optimizer','false','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('model.name','mine.Net','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('model.parameters','130','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('model.total_parameters','130','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('model.task','classification','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('model.trained','null','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('model.optimizer','SGD','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('model.optimizer_settings.lr','0.01','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('model.optimizer_settings.momentum','0.9','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('model.optimizer_settings.weight_decay','0.0005','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('scope.train','forward, cross-entropy, backward and SGD; synthetic data resident on the device','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('scope.test','network only; synthetic data resident on the device','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('mlflow.parentRunId','81bc23d9f8a54bf4a16e0981005c2213','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('mlflow.runName','channels_last=true','c2db751e62c840cdbc0c053c0a7afa27');
INSERT INTO "tags" VALUES('mlflow.note.content','Fastest in train: channels_last=true. It runs at 4.14x the speed of the first job, channels_last=false (95% confidence interval 3.59 to 4.77), with a peak memory of 467 MB against 465 MB.

Fastest in test: channels_last=true. It runs at 5.16x the speed of the first job, channels_last=false (95% confidence interval 4.48 to 5.93), with a peak memory of 471 MB against 469 MB.

| train/images_per_s | speed | 95% interval |
| --- | --- | --- |
| channels_last=true | 4.14x | 3.59 to 4.77 |
| channels_last=false | 1.00x |  |

The jobs were timed in alternation, in 1 round of fresh processes.

| test/images_per_s | speed | 95% interval |
| --- | --- | --- |
| channels_last=true | 5.16x | 4.48 to 5.93 |
| channels_last=false | 1.00x |  |

The jobs were timed in alternation, in 1 round of fresh processes.

Command: python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=\[3,16,16\]'' threads=1 warmup.seconds=0 batch_size=2 benchmark.iterations=6 benchmark.images=12 channels_last=false,true hydra.sweep.dir=outputs/ranked -m','81bc23d9f8a54bf4a16e0981005c2213');
INSERT INTO "tags" VALUES('runner.id','1533ce81e61d454dbd40d35ab63a2cbd','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('runner.status','ok','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('runner.command','python -m runner gpu=cpu model=custom model.target=mine.Net ''model.input_size=[3,16,16]'' threads=1 warmup.seconds=0 benchmark=memory','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('runner.warnings','no_effect','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('mlflow.source.name','runner','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('mlflow.note.content','No effect here: warmup.seconds, because benchmark=memory times nothing. Remove it, or compare it where it applies.','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.host','example','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.os','Linux','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.cpu.model','AMD EPYC','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.cpu.physical_cores','2','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.cpu.usable_cpus','2','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.cpu.memory_gb','25.3','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.cpu.load_average','2.41','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.python','3.11.7','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.runner','0.1.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.torch','2.14.1','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.torchvision','0.29.1','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.timm','1.0.32','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.numpy','2.4.6','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.pillow','13.0.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.simplejpeg','1.9.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.hydra-core','1.3.8','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.mlflow','3.19.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.opencv-python-headless','5.1.0.95','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.transformers','5.27.1','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.lmdb','3.0.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.triton','3.8.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.onnxruntime','1.32.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.onnxscript','0.7.2','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.openvino','2026.5.1','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.nncf','3.4.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.torchao','0.18.0','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cublas','13.1.1.3','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.nvidia-cudnn-cu13','9.24.0.43','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.versions.nvidia-nccl-cu13','2.30.7','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.git','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.device','cpu','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.threads','1','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.precision','fp32','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.channels_last','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.compile','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.cuda_graphs','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.flush_denormals','false','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.model_code.file','/samples/mine.py','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.model_code.hash','ff653d33e0ca9a85a6ff','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('environment.python_path_used','["/samples/checkout"]','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('model.name','mine.Net','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('model.parameters','130','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('model.total_parameters','130','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('model.input_size','[3, 16, 16]','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('model.task','classification','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('model.loss','cross-entropy','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('model.trained','null','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('model.optimizer','SGD','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('scope.memory','the tensors of forward, cross-entropy, backward and SGD','a6e5cf062be4415abd57fe7cd24f2922');
INSERT INTO "tags" VALUES('mlflow.runName','mine.Net memory','a6e5cf062be4415abd57fe7cd24f2922');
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
CREATE INDEX index_inputs_input_uuid ON inputs (input_uuid);
CREATE INDEX index_inputs_destination_type_destination_id_source_type ON inputs (destination_type, destination_id, source_type);
CREATE INDEX index_params_run_uuid ON params (run_uuid);
CREATE INDEX index_trace_tags_request_id ON trace_tags (request_id);
CREATE INDEX index_trace_request_metadata_request_id ON trace_request_metadata (request_id);
CREATE INDEX index_tags_run_uuid ON tags (run_uuid);
CREATE INDEX index_datasets_dataset_uuid ON datasets (dataset_uuid);
CREATE INDEX index_datasets_experiment_id_dataset_source_type ON datasets (experiment_id, dataset_source_type);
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
CREATE INDEX index_assessments_run_id_created_timestamp ON assessments (run_id, created_timestamp);
CREATE INDEX index_assessments_last_updated_timestamp ON assessments (last_updated_timestamp);
CREATE INDEX index_assessments_assessment_type ON assessments (assessment_type);
CREATE INDEX index_assessments_trace_id_created_timestamp ON assessments (trace_id, created_timestamp);
CREATE INDEX index_spans_experiment_id_type_status ON spans (experiment_id, type, status);
CREATE INDEX index_spans_experiment_id_duration ON spans (experiment_id, duration_ns);
CREATE INDEX index_spans_experiment_id_status_type ON spans (experiment_id, status, type);
CREATE INDEX index_spans_experiment_id_start_time ON spans (experiment_id, start_time_unix_nano);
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
