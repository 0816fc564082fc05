// Package registryserver knows where zarf's own registry keeps its images, which it has, and how much room is left.
package registryserver

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	defaultRoot = "/var/lib/registry"
	rootSetting = "REGISTRY_STORAGE_FILESYSTEM_ROOTDIRECTORY"
)

// Setting returns the last value of a variable, as the registry's container gets it.
func Setting(pod corev1.PodSpec, variable string) (value string, isSet bool) {
	for _, v := range pod.Containers[0].Env {
		if v.Name == variable {
			value, isSet = v.Value, true
		}
	}
	return value, isSet
}

// UsesObjectStore is for a registry that zarf's chart gives an emptyDir, which it does not use.
func UsesObjectStore(pod corev1.PodSpec) bool {
	driver, _ := Setting(pod, "REGISTRY_STORAGE")
	return slices.ContainsFunc([]string{"s3", "azure", "gcs"}, func(store string) bool {
		return driver == store || slices.ContainsFunc(pod.Containers[0].Env, func(v corev1.EnvVar) bool {
			return strings.HasPrefix(v.Name, "REGISTRY_STORAGE_"+strings.ToUpper(store))
		})
	})
}

// Volume is the one that holds the images, or nil.
func Volume(pod corev1.PodSpec) *corev1.Volume {
	name := mountOf(pod).Name
	if at := slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == name }); at >= 0 {
		return &pod.Volumes[at]
	}
	return nil
}

// provenRoot is the folder from which a running registry serves, or "" if that is not certain. Setting it
// chooses the file system, whatever the config file says, since a registry with two drivers does not start.
func provenRoot(pod corev1.PodSpec) string {
	root, _ := Setting(pod, rootSetting)
	_, choosesDriver := Setting(pod, "REGISTRY_STORAGE")
	if choosesDriver || UsesObjectStore(pod) || !path.IsAbs(root) {
		return ""
	}
	return root
}

// mountOf is empty where no volume holds the images.
func mountOf(pod corev1.PodSpec) (nearest corev1.VolumeMount) {
	root, isSet := Setting(pod, rootSetting)
	driver, _ := Setting(pod, "REGISTRY_STORAGE")
	if driver == "inmemory" || (!isSet && UsesObjectStore(pod)) {
		return nearest
	}
	if !isSet {
		root = defaultRoot
	}
	for _, mount := range pod.Containers[0].VolumeMounts {
		if strings.HasPrefix(path.Clean(root)+"/", path.Clean(mount.MountPath)+"/") &&
			len(mount.MountPath) > len(nearest.MountPath) {
			nearest = mount
		}
	}
	return nearest
}
