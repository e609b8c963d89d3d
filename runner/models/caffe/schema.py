"""The protobuf messages of Caffe's two file formats, built at run time.

Only the fields that are read from the binary format need their `@number`.
"""

import functools
from typing import Any

from runner import protobuf_schema

# fmt: off
V1_TYPES = {
    "ABSVAL": "AbsVal", "ACCURACY": "Accuracy", "ARGMAX": "ArgMax", "BNLL": "BNLL", "CONCAT": "Concat",
    "CONTRASTIVE_LOSS": "ContrastiveLoss", "CONVOLUTION": "Convolution", "DATA": "Data",
    "DECONVOLUTION": "Deconvolution", "DROPOUT": "Dropout", "DUMMY_DATA": "DummyData", "ELTWISE": "Eltwise",
    "EUCLIDEAN_LOSS": "EuclideanLoss", "EXP": "Exp", "FLATTEN": "Flatten", "HDF5_DATA": "HDF5Data",
    "HDF5_OUTPUT": "HDF5Output", "HINGE_LOSS": "HingeLoss", "IM2COL": "Im2col", "IMAGE_DATA": "ImageData",
    "INFOGAIN_LOSS": "InfogainLoss", "INNER_PRODUCT": "InnerProduct", "LRN": "LRN",
    "MEMORY_DATA": "MemoryData", "MULTINOMIAL_LOGISTIC_LOSS": "MultinomialLogisticLoss", "MVN": "MVN",
    "POOLING": "Pooling", "POWER": "Power", "RELU": "ReLU", "SIGMOID": "Sigmoid",
    "SIGMOID_CROSS_ENTROPY_LOSS": "SigmoidCrossEntropyLoss", "SILENCE": "Silence", "SLICE": "Slice",
    "SOFTMAX": "Softmax", "SOFTMAX_LOSS": "SoftmaxWithLoss", "SPLIT": "Split", "TANH": "TanH",
    "THRESHOLD": "Threshold", "WINDOW_DATA": "WindowData",
}
# fmt: on

_PHASE = "TRAIN|TEST"
_CODING = "code_type:CORNER|CENTER_SIZE|CORNER_SIZE"
_FILLERS = "weight_filler:Filler bias_filler:Filler"
_SOURCE = "batch_size:uint32 scale:float=1 mean_file:string crop_size:uint32"

_PARAMETERS = {
    "accuracy": "top_k:uint32=1 axis:int32=1 ignore_label:int32",
    "argmax": "out_max_val:bool top_k:uint32=1 axis:int32",
    "batch_norm": "use_global_stats:bool moving_average_fraction:float=0.999 eps:float=1e-5 "
    "scale_bias:bool scale_filler:Filler bias_filler:Filler",
    "bias": "axis:int32=1 num_axes:int32=1 filler:Filler",
    "concat": "axis:int32=1 concat_dim:uint32",
    "contrastive_loss": "margin:float=1 legacy_version:bool",
    "convolution": "num_output:uint32 bias_term:bool=true pad:uint32* kernel_size:uint32* stride:uint32* "
    "dilation:uint32* pad_h:uint32 pad_w:uint32 kernel_h:uint32 kernel_w:uint32 stride_h:uint32 "
    f"stride_w:uint32 group:uint32=1 axis:int32=1 {_FILLERS}",
    "crop": "axis:int32=2 offset:uint32*",
    "data": _SOURCE,
    "detection_output": "num_classes:uint32 share_location:bool=true background_label_id:int32 nms_param:Nms "
    f"{_CODING} variance_encoded_in_target:bool keep_top_k:int32=-1 confidence_threshold:float=-inf "
    "objectness_score:float=0.01 clip:bool",
    "dropout": "dropout_ratio:float=0.5 scale_train:bool=true",
    "dummy_data": "data_filler:Filler* shape:Shape* num:uint32* channels:uint32* "
    "height:uint32* width:uint32*",
    "eltwise": "operation:SUM|PROD|MAX coeff:float*",
    "elu": "alpha:float=1",
    "flatten": "axis:int32=1 end_axis:int32=-1",
    "hdf5_data": "batch_size:uint32",
    "hinge_loss": "norm:L1|L2",
    "image_data": f"{_SOURCE} new_height:uint32 new_width:uint32 is_color:bool=true",
    "inner_product": f"num_output:uint32 bias_term:bool=true axis:int32=1 transpose:bool {_FILLERS}",
    "input": "shape:Shape*",
    "interp": "height:int32 width:int32 zoom_factor:int32=1 shrink_factor:int32=1 "
    "pad_beg:int32 pad_end:int32",
    "loss": "ignore_label:int32 normalization:VALID|FULL|BATCH_SIZE|NONE normalize:bool",
    "lrn": "local_size:uint32=5 alpha:float=1 beta:float=0.75 k:float=1 "
    "norm_region:ACROSS_CHANNELS|WITHIN_CHANNEL",
    "memory_data": "batch_size:uint32 channels:uint32 height:uint32 width:uint32",
    "multibox_loss": "loc_loss_type:SMOOTH_L1|L2 conf_loss_type:SOFTMAX|LOGISTIC loc_weight:float=1 "
    "num_classes:uint32 share_location:bool=true match_type:PER_PREDICTION|BIPARTITE "
    "overlap_threshold:float=0.5 use_prior_for_matching:bool=true background_label_id:uint32 "
    "use_difficult_gt:bool=true do_neg_mining:bool neg_pos_ratio:float=3 neg_overlap:float=0.5 "
    f"{_CODING} encode_variance_in_target:bool map_object_to_agnostic:bool ignore_cross_boundary_bbox:bool "
    "bp_inside:bool mining_type:MAX_NEGATIVE|NONE|HARD_EXAMPLE use_prior_for_nms:bool "
    "objectness_score:float=0.01",
    "norm": "across_spatial:bool=true scale_filler:Filler channel_shared:bool=true eps:float=1e-10",
    "permute": "order:uint32*",
    "pooling": "pool:MAX|AVE|STOCHASTIC pad:uint32 pad_h:uint32 pad_w:uint32 kernel_size:uint32 "
    "kernel_h:uint32 kernel_w:uint32 stride:uint32=1 stride_h:uint32 stride_w:uint32 global_pooling:bool "
    "round_mode:CEIL|FLOOR ceil_mode:bool=true torch_pooling:bool",
    "power": "power:float=1 scale:float=1 shift:float",
    "prelu": "filler:Filler channel_shared:bool",
    "prior_box": "min_size:float* max_size:float* aspect_ratio:float* flip:bool=true clip:bool "
    "variance:float* img_size:uint32 img_h:uint32 img_w:uint32 step:float step_h:float step_w:float "
    "offset:float=0.5",
    "relu": "negative_slope:float",
    "reorg": "stride:uint32 reverse:bool",
    "reshape": "shape:Shape axis:int32 num_axes:int32=-1",
    "scale": "axis:int32=1 num_axes:int32=1 filler:Filler bias_term:bool bias_filler:Filler",
    "shuffle_channel": "group:uint32=1",
    "sigmoid": "",
    "slice": "axis:int32=1 slice_point:uint32* slice_dim:uint32",
    "softmax": "axis:int32=1",
    "tanh": "",
    "transform": "scale:float=1 crop_size:uint32 crop_h:uint32 crop_w:uint32 mean_file:string "
    "mean_value:float* force_color:bool force_gray:bool resize_param:Resize",
    "upsample": "scale:float stride:uint32 mode:NEAREST|BILINEAR scale_h:uint32 scale_w:uint32 "
    "pad_out_h:bool pad_out_w:bool upsample_h:uint32 upsample_w:uint32",
    "window_data": _SOURCE,
}

_LAYER = "name:string bottom:string* top:string* loss_weight:float* include:Rule* exclude:Rule* " + " ".join(
    f"{name}_param:{name}" for name in _PARAMETERS
)

_MESSAGES = _PARAMETERS | {
    "Net": "name:string input:string* input_shape:Shape* input_dim:int32* force_backward:bool state:State "
    "layer:Layer* layers:V1Layer*",
    "Layer": f"{_LAYER} type:string param:Param* propagate_down:bool* phase:{_PHASE}",
    "V1Layer": f"{_LAYER} param:string* blobs_lr:float* weight_decay:float* "
    "blob_share_mode:STRICT|PERMISSIVE*",
    "Param": "name:string share_mode:STRICT|PERMISSIVE lr_mult:float=1 decay_mult:float=1",
    "State": f"phase:{_PHASE} level:int32 stage:string*",
    "Rule": f"phase:{_PHASE} min_level:int32 max_level:int32 stage:string* not_stage:string*",
    "Shape": "dim:int64*@1",
    "Filler": "type:string=constant value:float",
    "Nms": "nms_threshold:float=0.3 top_k:int32=-1 eta:float=1",
    "Resize": "resize_mode:WARP|FIT_SMALL_SIZE|FIT_LARGE_SIZE_AND_PAD height:uint32 width:uint32",
    # Floats are read as their packed bytes, so that NumPy can load them without a Python object for each.
    "Blob": "num:int32@1 channels:int32@2 height:int32@3 width:int32@4 data:bytes*@5 shape:Shape@7 "
    "double_data:bytes*@8",
    "Stored": "name:string@1 blobs:Blob*@7",
    "V1Stored": "name:string@4 blobs:Blob*@6 layer:V0Stored@1",
    "V0Stored": "name:string@1 blobs:Blob*@50",
    "Weights": "layers:V1Stored*@2 layer:Stored*@100",
}


@functools.cache
def _classes() -> dict[str, Any]:
    return protobuf_schema.message_classes(_MESSAGES)


def new(message_name: str) -> Any:
    """Return an empty message of the named type."""
    return _classes()[message_name]()


def enum_name(message: Any, field: str) -> str:
    """Return the name of an enumerated field's value."""
    return message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number[getattr(message, field)].name
