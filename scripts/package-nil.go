package cdktfargocd

import (
	"fmt"
	"reflect"
)

// refuseNil gives an argument back, or panics if a map inside it has a nil, which jsii would drop without a word.
func refuseNil(name string, argument any) any {
	findNil(name, reflect.ValueOf(argument), false)
	return argument
}

func findNil(where string, value reflect.Value, inMap bool) {
	switch value = indirect(value); value.Kind() {
	case reflect.Slice, reflect.Array:
		for index := range value.Len() {
			findNil(fmt.Sprintf("%s[%d]", where, index), value.Index(index), inMap)
		}
	case reflect.Struct:
		// Outside a map, only props have json tags. Constructs, which refer to each other, have none.
		for index := range value.NumField() {
			field := value.Type().Field(index)
			if tag := field.Tag.Get("json"); field.IsExported() && tag != "-" && (inMap || tag != "") {
				findNil(where+"."+field.Name, value.Field(index), inMap)
			}
		}
	case reflect.Map:
		for entries := value.MapRange(); entries.Next(); {
			entry := fmt.Sprintf("%s[%#v]", where, entries.Key())
			if indirect(entries.Value()).IsValid() {
				findNil(entry, entries.Value(), true)
			} else if value.Type().Elem().Kind() == reflect.Interface {
				panic(fmt.Errorf("%s is nil, which jsii would drop; write cdktf.Token_NullValue() for a null, or leave the key out", entry))
			} else {
				panic(fmt.Errorf("%s is nil, which jsii would drop; give a value, or leave the key out", entry))
			}
		}
	}
}

// indirect gives what pointers and interfaces lead to. For a nil, that is a value that is not valid.
func indirect(value reflect.Value) reflect.Value {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	return value
}
