"""Make protobuf message classes from a short description, so that no generated code is needed.

A message is its fields, separated by spaces. A field is `name:type`, then `*` if it repeats, `=default`, and
`@number` if that is not its position. A type is a scalar's name, another message's, or `AN|ENUM`.
"""

import re
from collections.abc import Mapping
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_FIELD = re.compile(r"(\w+):([\w|]+)(\*?)(?:=([^@\s]+))?(?:@(\d+))?")
_Field = descriptor_pb2.FieldDescriptorProto


def message_classes(messages: Mapping[str, str]) -> dict[str, Any]:
    pool = descriptor_pool.DescriptorPool()
    pool.Add(_describe(messages))
    descriptors = {name: pool.FindMessageTypeByName(f"caffe.{name}") for name in messages}
    return {name: message_factory.GetMessageClass(each) for name, each in descriptors.items()}


def _describe(messages: Mapping[str, str]) -> descriptor_pb2.FileDescriptorProto:
    file = descriptor_pb2.FileDescriptorProto(name="caffe.proto", package="caffe")
    for message_name, fields in messages.items():
        message = file.message_type.add(name=message_name)
        for position, (name, kind, repeats, default, number) in enumerate(_FIELD.findall(fields), 1):
            label = _Field.LABEL_REPEATED if repeats else _Field.LABEL_OPTIONAL
            field = message.field.add(name=name, number=int(number or position), label=label)
            if "|" in kind:
                values = message.enum_type.add(name=name.upper() + "_VALUES")
                for index, value in enumerate(kind.split("|")):
                    values.value.add(name=value, number=index)
                field.type, field.type_name = _Field.TYPE_ENUM, f".caffe.{message_name}.{values.name}"
            elif kind in messages:
                field.type, field.type_name = _Field.TYPE_MESSAGE, f".caffe.{kind}"
            else:
                field.type = getattr(_Field, f"TYPE_{kind.upper()}")
            if default:
                field.default_value = default
    return file
